-- A signloci project, version 2. Every later release must open it.

CREATE TABLE project (
    id TEXT NOT NULL  -- random: each edit names it, and browsers file unsent edits under it
);

-- Each file that was added, byte for byte (unpacked, if it was gzipped).
CREATE TABLE originals (
    sha256 TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    content BLOB NOT NULL
);

-- A file as it is now, and how it is read. One that could not be read has no transcript yet.
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    original TEXT NOT NULL REFERENCES originals,
    path TEXT NOT NULL,  -- where it was read from, if not dropped; compared, and never opened
    choices TEXT NOT NULL,  -- JSON: the options with which it is read
    superseded INTEGER NOT NULL  -- a version from elsewhere has taken the place of the one at `path`
);

CREATE TABLE transcripts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    file INTEGER NOT NULL REFERENCES files,
    name_in_file TEXT NOT NULL,
    version INTEGER NOT NULL DEFAULT 1,  -- rises when the file, or how it is read, changes
    revision INTEGER NOT NULL DEFAULT 0,  -- rises whenever `contents` changes
    signs INTEGER NOT NULL DEFAULT 0,
    points INTEGER NOT NULL DEFAULT 0,
    answered INTEGER NOT NULL DEFAULT 0,  -- points that a person had answered in the file
    unread INTEGER NOT NULL DEFAULT 0,  -- tiers with content that were not read
    is_elan INTEGER NOT NULL DEFAULT 0,  -- an ELAN export is then the original with our tiers
    edited TEXT,  -- JSON, if the file is signloci's output: the labels edited in it, as in `History`
    models TEXT NOT NULL DEFAULT '{}',  -- JSON: what made the suggestions, by stage
    media TEXT NOT NULL DEFAULT '[]',  -- JSON: the recordings that it names
    added TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE contents (
    transcript INTEGER PRIMARY KEY REFERENCES transcripts ON DELETE CASCADE,
    answered TEXT NOT NULL,  -- JSON: the ids of the points answered in the file
    jsonl BLOB NOT NULL  -- the Document with the file's and the models' labels, as JSON Lines
);

-- How each earlier version leads to the next, so that an edit made on it still finds its signs.
CREATE TABLE versions (
    transcript INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
    version INTEGER NOT NULL,
    original TEXT NOT NULL REFERENCES originals,
    moves TEXT NOT NULL,  -- JSON: the next version's id for each sign, utterance and chain
    jsonl BLOB,  -- kept if labels stayed behind in it, so that they can follow later
    PRIMARY KEY (transcript, version)
);

-- What was last exported to each file, which is the base when the two are merged again.
CREATE TABLE exports (
    transcript INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
    path TEXT NOT NULL,  -- compared, and never opened
    layer INTEGER NOT NULL,
    version INTEGER NOT NULL,
    labels TEXT NOT NULL,  -- JSON: people's labels, by field and item
    PRIMARY KEY (transcript, path)
);

-- Numbers for the chains that arise from edits. All layers draw on them, so they never clash.
CREATE TABLE chain_numbers (
    transcript INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
    number INTEGER NOT NULL,
    key TEXT NOT NULL,  -- what it was given for, such as the first sign of a chain
    PRIMARY KEY (transcript, number)
) WITHOUT ROWID;

-- Videos that somebody chose for a transcript, beside those that it names itself.
CREATE TABLE videos (
    transcript INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
    name TEXT NOT NULL,
    signer TEXT NOT NULL,
    PRIMARY KEY (transcript, name)
);

CREATE TABLE tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    transcript INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
    signer TEXT NOT NULL,
    fps REAL NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    origin_ms INTEGER NOT NULL,
    frames INTEGER NOT NULL,
    UNIQUE (transcript, signer)
);

-- Part n holds frames 250n to 250n + 249: 49 joints a frame, x then y, as little-endian float32.
CREATE TABLE track_parts (
    track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    part INTEGER NOT NULL,
    points BLOB NOT NULL,
    PRIMARY KEY (track, part)
);

-- One for each annotator, and the final one in which disagreements are settled.
CREATE TABLE layers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    blind INTEGER NOT NULL,
    final INTEGER NOT NULL,
    secret_sha256 TEXT UNIQUE,  -- of the annotator's link
    removed INTEGER NOT NULL DEFAULT 0  -- from the team; the labels stay
);

-- Everything that anybody did, undoing included. Rows are only ever added.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,  -- made by the page, so that an edit sent twice counts once
    tab TEXT NOT NULL,  -- of the browser; empty for signloci's own, as when a file has changed
    transcript INTEGER NOT NULL REFERENCES transcripts,
    version INTEGER NOT NULL,  -- whose ids the changes use
    layer INTEGER NOT NULL REFERENCES layers,
    blind INTEGER NOT NULL,  -- whether suggestions were hidden at the time
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    title TEXT NOT NULL,
    changes TEXT NOT NULL  -- JSON: [[field, item, before, after]], with [value, origin, edit]
);

CREATE INDEX edits_by_transcript ON edits (transcript, layer);

-- What the edits add up to. Where a layer has no value, the file's or the model's shows through.
CREATE TABLE labels (
    transcript INTEGER NOT NULL REFERENCES transcripts,
    layer INTEGER NOT NULL REFERENCES layers,
    field TEXT NOT NULL,
    item TEXT NOT NULL,  -- the id of a sign or a chain, or the key of an utterance
    value TEXT,  -- NULL once taken back
    origin TEXT,  -- see labels.py
    edit INTEGER NOT NULL REFERENCES edits,
    PRIMARY KEY (transcript, layer, field, item)
) WITHOUT ROWID;

-- Counted with each edit, so that the home page need not read the labels.
CREATE TABLE progress (
    transcript INTEGER NOT NULL REFERENCES transcripts,
    layer INTEGER NOT NULL REFERENCES layers,
    done INTEGER NOT NULL,
    skipped INTEGER NOT NULL,
    conflicts INTEGER NOT NULL,
    edit INTEGER NOT NULL REFERENCES edits,  -- the latest
    PRIMARY KEY (transcript, layer)
) WITHOUT ROWID;

-- Each retraining. The last row holds the models in use; undoing it deletes the row.
CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    layer INTEGER NOT NULL REFERENCES layers,
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    results TEXT NOT NULL,  -- JSON: the held-out scores
    resolver BLOB,  -- model files; NULL where the one that `serve` was given is used
    tagger BLOB
);

-- Each resolver file that has made suggestions, so that they follow corrections on any later day.
CREATE TABLE resolvers (
    sha256 TEXT PRIMARY KEY,  -- as `transcripts.models` names it
    content BLOB NOT NULL
);

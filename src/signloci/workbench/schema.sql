-- A signloci project, version 1. Every later release must open it.

CREATE TABLE project (
    id TEXT NOT NULL  -- random: browsers file their unsent edits under it
);

-- Each file that was added, byte for byte (unpacked, if it was gzipped).
CREATE TABLE originals (
    sha256 TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    content BLOB NOT NULL
);

-- Only a row's name ever changes, so a sign's place in its document names it for good.
-- A later row with the same path and name_in_original is a newer version.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    original TEXT NOT NULL REFERENCES originals,
    name_in_original TEXT NOT NULL,
    is_elan INTEGER NOT NULL,  -- whether an ELAN export is the original with our tiers added
    path TEXT NOT NULL,  -- where it was read from; it is compared, and never opened
    signs INTEGER NOT NULL,
    points INTEGER NOT NULL,
    added TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    jsonl BLOB NOT NULL  -- the Document with the models' labels, as signloci's JSON Lines
);

CREATE TABLE tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    signer TEXT NOT NULL,
    fps REAL NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    origin_ms INTEGER NOT NULL,
    frames INTEGER NOT NULL,
    UNIQUE (document, signer)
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
    secret_sha256 TEXT UNIQUE  -- of the annotator's link
);

-- Everything that anybody did, undoing included. Rows are only ever added.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,  -- made by the page, so that an edit sent twice counts once
    document INTEGER NOT NULL REFERENCES documents,
    layer INTEGER NOT NULL REFERENCES layers,
    blind INTEGER NOT NULL,  -- whether suggestions were hidden at the time
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    title TEXT NOT NULL,
    changes TEXT NOT NULL  -- JSON: [{"field", "item", "before", "after"}]
);

-- What the edits add up to. Where a layer has no value, the document's own label shows through.
CREATE TABLE labels (
    document INTEGER NOT NULL REFERENCES documents,
    layer INTEGER NOT NULL REFERENCES layers,
    field TEXT NOT NULL,
    item TEXT NOT NULL,  -- a sign's place, from 0; for the field chain_name, a chain's id
    value TEXT,  -- NULL once undone
    origin TEXT,  -- 'given' by a person, or a model's suggestion 'accepted' by one
    edit INTEGER NOT NULL REFERENCES edits,
    PRIMARY KEY (document, layer, field, item)
) WITHOUT ROWID;

CREATE INDEX labels_by_edit ON labels (document, layer, edit);

"""Reading pose: a real file, and OpenPose files of three cameras.

The longest is ten minutes, since json.load takes 200 MB of memory for each.
"""

import json
import random
from functools import partial

from harness import Case

from signloci.formats.pose import openpose, posefile
from signloci.support import files
from signloci.support.progress import silent


def three_cameras(data, path, minutes):
    """Real OpenPose frames, faces and all, shaken so that they pack no better than real ones."""
    chance = random.Random(0)
    frame = json.loads(min((data / "pose" / "openpose-frames").iterdir()).read_bytes())

    def shaken():
        person = {
            part: [v and float(f"{v * chance.uniform(0.9, 1):.6g}") for v in values]
            for part, values in frame["people"][0].items()
        }
        return json.dumps({**frame, "people": [person]}, separators=(",", ":")).encode()

    def chunks():
        frames = [shaken() for _ in range(200)]
        for opening, camera in ((b"[", b"a1"), (b",", b"b1"), (b",", b"c")):
            yield b'%b{"id":"1","camera":"%b","width":1280,"height":720,' % (opening, camera)
            for n in range(minutes * 60 * 50):
                yield b'%b"%d":%b' % (b"," if n else b'"frames":{', n, frames[n % len(frames)])
            yield b"}}"
        yield b"]"

    files.write_chunks(path, chunks())
    return path


def load(path):
    with files.reading(path) as stream:
        return json.load(stream)


def beside_json(path, size):
    read = partial(openpose.read_wrapper, path, silent)
    return Case("read OpenPose", "library", size, read, "json.load", partial(load, path))


def cases(data, scratch):
    real = data / "dgs-corpus" / "1413703_openpose.json.gz"
    yield beside_json(real, "15 min, one camera, no faces, gzipped")
    for name, minutes in (("short.json.gz", 1), ("short.json", 1), ("long.json", 10)):
        path = three_cameras(data, scratch / name, minutes)
        packed = ", gzipped" if files.is_gzipped(path) else ""
        yield beside_json(path, f"{minutes} min, three cameras{packed}")
        path.unlink()
    read = partial(posefile.read, data / "pose" / "asl_house.pose")
    yield Case("read .pose", "library", "73 frames", read)

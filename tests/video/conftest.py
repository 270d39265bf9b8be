from importlib.util import find_spec

# MediaPipe needs numpy 1.26, so these tests have an environment of their own, with the video
# extra. Named alone in any other, this folder has no tests, and pytest fails for that.
collect_ignore_glob = [] if find_spec("mediapipe") else ["test_*.py"]

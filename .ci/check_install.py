"""Install the wheel, then the git repository, into a clean environment, and use it there."""

import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

REPOSITORY = Path(__file__).resolve().parents[1]
COMMANDS = (
    "demo",
    "demo --save sample.eaf",
    "inspect sample.eaf",
    "annotate sample.eaf -o out.eaf",
    "annotate sample.eaf -o report.html",
    "train tagger tagged.gloss.txt -o tagger.model --convention lse",
    "train translator tagged.gloss.txt text.es.txt --direction gloss2text -o translator.model",
    "annotate tagged.gloss.txt -o out.csv --tagger tagger.model --translator translator.model",
    "translate --rules lse text.es.txt",
    "annotate sample.eaf --resolver llm --llm-model any --llm-requests requests.jsonl",
    "table sample.eaf -o table.xlsx",
    'search [kind="point"] sample.eaf -o hits.html',
    "count sample.eaf --by signer -o chart.svg",
)
# An ASCII locale, which shows up any text that is read or written without naming its encoding.
ASCII = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def run(*arguments, cwd, status=0, env=None):
    done = subprocess.run(arguments, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    if done.returncode != status:
        sys.exit(f"{' '.join(map(str, arguments))}\n{done.stdout}{done.stderr}")
    return done


def check_workbench(signloci, folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    line = [signloci, "serve", "project", "sample.eaf", "--port", str(port)]
    with subprocess.Popen(line, cwd=folder, env=ASCII) as server:
        try:
            page = fetch(f"http://127.0.0.1:{port}/").decode()
            script = re.search(r'src="/?([^"]+\.js)"', page)[1]
            fetch(f"http://127.0.0.1:{port}/{script}")
        finally:
            server.terminate()


def fetch(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(300):
        try:
            with opener.open(url) as response:
                return response.read()
        except urllib.error.URLError as error:
            if not isinstance(error.reason, ConnectionRefusedError):
                raise
            time.sleep(0.2)
    sys.exit(f"The workbench did not answer at {url}")


def check_core(scripts, folder):
    folder.mkdir()
    (folder / "tagged.gloss.txt").write_text(
        "NIÑO￨NOUN CORRER￨VERB\nGATO￨NOUN DORMIR￨VERB\n" * 9, "utf-8"
    )
    (folder / "text.es.txt").write_text("El niño corre.\nEl gato duerme.\n" * 9, "utf-8")
    signloci = scripts / "signloci"
    for command in COMMANDS:
        run(signloci, *command.split(), cwd=folder, env=ASCII)
    check_workbench(signloci, folder)
    neural = ("train", "tagger", "tagged.gloss.txt", "-o", "neural.model", "--method", "neural")
    refusal = run(signloci, *neural, cwd=folder, status=1).stderr
    if "[neural]" not in refusal or "Traceback" in refusal:
        sys.exit(f"Without PyTorch, the neural tagger should name its extra, but said:\n{refusal}")


def main():
    with TemporaryDirectory() as name:
        home = Path(name)
        run(sys.executable, "-m", "build", "--wheel", "--outdir", home, REPOSITORY, cwd=home)
        venv.create(home / "venv", with_pip=True)
        scripts = home / "venv" / ("Scripts" if os.name == "nt" else "bin")
        pip = (scripts / "python", "-m", "pip")
        sources = {"wheel": next(home.glob("*.whl")), "git": f"git+{REPOSITORY.as_uri()}"}
        for kind, source in sources.items():
            run(*pip, "install", source, cwd=home)
            check_core(scripts, home / kind)
            run(*pip, "uninstall", "--yes", "signloci", cwd=home)
            print(f"Installed from {kind}, the core works.")
        # MediaPipe needs numpy 1, so the video extra is tested here and not with the rest.
        run(*pip, "install", f"{sources['wheel']}[video]", "pytest", "hypothesis", cwd=home)
        print(run(scripts / "python", "-m", "pytest", "-q", "tests/video", cwd=REPOSITORY).stdout)


if __name__ == "__main__":
    main()

"""Take the README's screenshots from the running product: a call's trace, and the ticket desk.

It serves the demo school from a scratch folder on loopback, with the model that the usual
variables choose, and plays invented calls. It needs the `test` extra and Chromium.
"""

import argparse
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from PIL import Image
from playwright.sync_api import Page, sync_playwright

T = TypeVar("T")

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
MOST_BYTES = 200_000
PATIENCE_S = 1200
PYTHON = [sys.executable, "-P", "-m"]
# These would lead to a real installation's data, or to the outside.
LEFT_OUT = ("DATABASE_URL", "REDIS_URL", "QDRANT_", "RETELL_", "OTEL_", "CENTRALITA_PUBLIC_URL")
# Invented callers, at numbers that do not exist. The last call is the one shown.
CALLS = {
    "+34000000003": [
        "Buenas tardes. Necesito un certificado de matrícula para pedir una beca.",
        "Me llamo Andrés Molina.",
        "Nada más, gracias.",
    ],
    "+34000000002": [
        "Hola, no puedo entrar en el campus virtual desde ayer, me da un error de contraseña.",
        "Soy Irene Pardo.",
        "Eso es todo, gracias.",
    ],
    "+34000000001": [
        "Hola, buenos días. ¿Cuánto cuesta el ciclo de Cocina y Gastronomía?",
        "¿Y cuándo empiezan las clases?",
        "Quiero poner una reclamación, porque me han cobrado dos veces la cuota de octubre.",
        "Me llamo Lucía Ferrer, y son 180 euros de más.",
        "Nada más, muchas gracias.",
    ],
}


class School:
    def __init__(self, folder: Path) -> None:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(LEFT_OUT)}
        self.environment = inherited | {"CENTRALITA_DATA": str(folder / "data"), "LANGUAGE": "en"}
        self.log = folder / "serve.log"

    def run(self, *arguments: str, typed: str = "") -> str:
        command = [*PYTHON, "centralita", *arguments]
        done = subprocess.run(
            command, env=self.environment, input=typed, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            sys.exit(f"centralita {arguments[0]} failed:\n{done.stderr}")
        return done.stdout

    @contextmanager
    def running(self, *module: str, until: str) -> Iterator[str]:
        """Yields the address in the line that it prints when it is ready."""

        def address() -> re.Match[str] | None:
            if process.poll() is not None:
                sys.exit(f"{module[0]} stopped:\n{self.printed}")
            return re.search(until, self.printed, re.MULTILINE)

        with (
            self.log.open("w") as log,
            subprocess.Popen(
                [*PYTHON, *module], env=self.environment, stdout=log, stderr=log
            ) as process,
        ):
            try:
                yield wait_for(address, f"{module[0]} to start")[1]
            finally:
                process.terminate()

    @property
    def printed(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")

    def play(self, number: str, lines: list[str], pace: int) -> str:
        options = ["--agent", "aitana", "--caller", number, "--words-per-minute", str(pace)]
        report = self.run("simulate", *options, "--json", typed="\n".join(lines))
        return str(json.loads(report)["call_id"])

    def checked_ticket(self, call_id: str) -> dict[str, Any] | None:
        """Once the call has ended, and the pass after it has finished."""
        calls = map(json.loads, self.run("export", "calls").splitlines())
        if any(call["status"] != "ended" for call in calls):
            return None
        for ticket in map(json.loads, self.run("export", "tickets").splitlines()):
            finished = all(flag["code"] != "in_progress" for flag in ticket["flags"])
            if ticket["call_id"] == call_id and finished:
                return dict(ticket)
        return None


def wait_for(look: Callable[[], T | None], what: str, every_s: float = 1) -> T:
    deadline = time.monotonic() + PATIENCE_S
    while (found := look()) is None:
        if time.monotonic() > deadline:
            sys.exit(f"Gave up waiting for {what}.")
        time.sleep(every_s)
    return found


@contextmanager
def signed_in(url: str, password: str, language: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(
            base_url=url,
            locale=language,
            viewport={"width": 1360, "height": 900},
            device_scale_factor=1.5,
            reduced_motion="reduce",
        )
        page.goto("/")
        page.fill("[name=username]", "admin")
        page.fill("[name=password]", password)
        page.keyboard.press("Enter")
        page.wait_for_selector(".sidebar")
        yield page
        browser.close()


def save(page: Page, path: str, file: Path, *, top: str = "body") -> None:
    if (response := page.goto(path)) is None or not response.ok:
        sys.exit(f"{path} did not open.")
    page.locator(top).evaluate("part => scrollBy(0, part.getBoundingClientRect().top - 24)")
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    for colours in (256, 128, 64, 32):
        few = picture.quantize(colours, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        few.save(file, optimize=True)
        if (size := file.stat().st_size) < MOST_BYTES:
            print(f"{file}: {size // 1000} KB")
            return
    sys.exit(f"{file} is over {MOST_BYTES // 1000} KB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, help="A folder. Default: docs/images.")
    parser.add_argument("--language", choices=["en", "es"], default="en", help="Of the pages.")
    parser.add_argument("--words-per-minute", type=int, default=170)
    parser.add_argument("--scripted", action="store_true", help="Try it with no real model.")
    options = parser.parse_args()
    if options.scripted and (options.output or IMAGES).resolve() == IMAGES:
        parser.error("a scripted model's timings must not pass for real: choose another --output")
    output = options.output or IMAGES
    output.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="centralita-shots-")))
        school = School(folder)
        if options.scripted:
            school.environment |= _scripted_model(folder, stack)
        print("Loading the demo and starting the server", file=sys.stderr)
        school.run("demo")
        serving = school.running("centralita", "serve", "--port", "0", until=r"ready at (\S+)")
        url = stack.enter_context(serving)
        print("Playing the calls", file=sys.stderr)
        *_, call_id = (school.play(*call, options.words_per_minute) for call in CALLS.items())
        ticket = wait_for(lambda: school.checked_ticket(call_id), "the call's ticket", every_s=15)
        password = re.findall(r"Password: (\S+)", school.printed)[0]
        with signed_in(url, password, options.language) as page:
            save(page, f"/calls/{call_id}/", output / "trace.png", top="#overview")
            number = int(ticket["reference"].removeprefix("T-"))
            save(page, f"/tickets/{number}/", output / "desk.png")
        # For the pictures' caption.
        print(*re.findall(r"Engine \S+: .+? on \w+", school.printed)[:1])


def _scripted_model(folder: Path, stack: ExitStack) -> dict[str, str]:
    (folder / "model").mkdir()
    model = School(folder / "model").running("centralita.bench.instant_model", until=r"^(http\S+)")
    return {
        "CENTRALITA_ENGINE": "openai",
        "CENTRALITA_ENGINE_URL": stack.enter_context(model),
        "CENTRALITA_ENGINE_API_KEY": "",
        "CENTRALITA_ENGINES_FILE": "",
        "CENTRALITA_MODEL": "scripted",
        "CENTRALITA_TOKENIZER": "HuggingFaceTB/SmolLM2-135M-Instruct",
    }


if __name__ == "__main__":
    main()

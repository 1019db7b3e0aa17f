"""How long the report of a novel and of a feed takes to open in Chromium, at desktop and at phone width.

    python benchmarks/report.py --corpora assets/corpora

A time runs from asking for the file to the first frame after the page's script has listed the cast. It is the median
of several openings, each in a new browser context. In brackets is the CPU time of the page's process, which
other work on the machine changes far less. It needs the `test` extra, and Chromium on the path.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, ViewportSize, sync_playwright
from texts import add_corpora_option, open_source, war_and_peace

FEED_ARTICLES = 1000
OPENINGS = 5
SCREENS = (ViewportSize(width=1280, height=800), ViewportSize(width=390, height=760))
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def inputs(corpora: Path) -> dict[str, list[str]]:
    """The documents of each report, by its label."""
    prose = open_source("fiction", corpora).root / "prose"
    articles = open_source("rucoco", corpora).read("train")[:FEED_ARTICLES]
    return {
        "«Отцы и дети»": [(prose / "Turgenev" / "Отцы и дети.txt").read_text("utf-8-sig")],
        "«Анна Каренина»": [(prose / "Tolstoy" / "Анна Каренина.txt").read_text("utf-8-sig")],
        "«Война и мир»": [war_and_peace(corpora)],
        f"{len(articles):,} articles of RuCoCo": [article.text for article in articles],
    }


def make_report(texts: list[str], folder: Path) -> Path:
    source, report = folder / "texts.jsonl", folder / "report.html"
    source.write_text("\n".join(json.dumps({"text": text}, ensure_ascii=False) for text in texts), "utf-8")
    subprocess.run([sys.executable, "-m", "spacy_corefru", "report", source, "-o", report], check=True)
    return report


def open_once(browser: Browser, report: Path, screen: ViewportSize) -> tuple[float, float]:
    """The seconds that pass, and those of CPU time."""
    with browser.new_page(viewport=screen) as page:
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable")
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_function("() => document.querySelector('.person')")
        page.evaluate(NEXT_FRAME)
        elapsed = time.perf_counter() - start
        metrics = {metric["name"]: metric["value"] for metric in devtools.send("Performance.getMetrics")["metrics"]}
        return elapsed, metrics["ProcessTime"]


def opening_time(browser: Browser, report: Path, screen: ViewportSize) -> str:
    elapsed, cpu = zip(*(open_once(browser, report, screen) for _ in range(OPENINGS)), strict=True)
    return f"{median(elapsed):.1f} s ({median(cpu):.1f} s)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_corpora_option(parser)
    args = parser.parse_args()
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=chromium)
        print(f"Chromium {browser.version}\n")
        print("| Input | Characters | File | Desktop | Phone width |\n|---|---|---|---|---|")
        for label, texts in inputs(args.corpora).items():
            report = make_report(texts, Path(folder))
            times = [opening_time(browser, report, screen) for screen in SCREENS]
            sizes = [f"{sum(map(len, texts)):,}", f"{report.stat().st_size / 1e6:.1f} MB"]
            print("|", " | ".join([label, *sizes, *times]), "|", flush=True)


if __name__ == "__main__":
    main()

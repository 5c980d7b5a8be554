#!/bin/sh
# The page tests use the system's Chromium where there is one, and else Playwright's own.
command -v chromium >/dev/null || command -v chromium-browser >/dev/null ||
    .venv/bin/playwright install chromium ||
    echo "No Chromium could be installed, so the tests that need one will be skipped." >&2

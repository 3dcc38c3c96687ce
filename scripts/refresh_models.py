#!/usr/bin/env python3
"""Rewrites the embedded model table from the installed genai-prices (pip install -U genai-prices)."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path

from genai_prices.data import providers
from genai_prices.types import ModelInfo, TieredPrices

TABLE = Path(__file__).resolve().parent.parent / "crates/transcript/data/models.tsv"
# The makers' own list prices. Resellers are reached by stripping their prefix from a model id.
MAKERS = ("anthropic", "openai", "google", "deepseek", "x-ai", "mistral", "moonshotai", "zai", "minimax")
PRICES = ("input_mtok", "output_mtok", "cache_read_mtok", "cache_write_mtok", "cache_write_1h_mtok")


def key(model_id: str) -> str:
    """Spells an id as `canonical` in crates/transcript/src/models.rs does."""
    return re.sub(r"(-latest|-\d{8}|-\d{4}-\d\d-\d\d)$", "", model_id.lower().replace(".", "-"))


def cell(price: Decimal | TieredPrices | None) -> str:
    if isinstance(price, TieredPrices):
        return f"{price.base}>{price.tiers[0].start}:{price.tiers[0].price}"
    return "" if price is None else str(price)


def row(model: ModelInfo) -> list[str] | None:
    prices = model.get_prices(datetime.now(UTC))
    cells = [cell(getattr(prices, name, None)) for name in PRICES]
    return [str(model.context_window or ""), *cells] if cells[0] and cells[1] else None


def main() -> None:
    rows: dict[str, list[str]] = {}
    for maker in MAKERS:
        for model in (m for provider in providers if provider.id == maker for m in provider.models):
            if "/" not in model.id and ":" not in model.id and (cells := row(model)):
                rows.setdefault(key(model.id), cells)
    header = [
        f"# From genai-prices {version('genai-prices')}, (c) Pydantic Services Inc., MIT licence.",
        "# Written by scripts/refresh_models.py. Prices are US dollars per million tokens;",
        "# A>N:B is A, or B for a prompt of over N tokens.",
        "# model\twindow\tinput\toutput\tcache read\tcache write\tcache write, 1 hour",
    ]
    TABLE.write_text("\n".join(header + ["\t".join([name, *cells]) for name, cells in sorted(rows.items())]) + "\n")


if __name__ == "__main__":
    main()

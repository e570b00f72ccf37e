"""A made-up table of card payments as a fraud team keeps it: examples/payments.csv."""

from typing import Any

import numpy as np

_ROWS, _CUSTOMERS, _DAYS = 1500, 60, 42
_TRADES = {
    "grocery": (5411, 0.42, (32, 6, 3, 12)),
    "furniture": (5712, 0.26, (210, 2, 24, 45)),
    "hardware": (5251, 0.32, (85, 14, 10, 24)),
}
"""Each trade's code and share, and its usual amount, items, distance and minutes in the shop."""


def example_payments() -> dict[str, Any]:
    """By time. Planted: two payments abroad, two large ones, one at night, and a burst of six."""
    random = np.random.default_rng(7)
    codes, shares, usual = map(np.array, zip(*_TRADES.values(), strict=True))
    customer, trade = random.integers(_CUSTOMERS, size=_ROWS), random.choice(3, _ROWS, p=shares)
    country = np.array(["DE", "DE", "DE", "FR", "NL"])[customer % 5]
    logs = random.normal(0, (0.12, 0.18, 0.2, 0.18), (_ROWS, 4))
    logs[:, 0] += 0.7 * logs[:, 1] + random.normal(0, 0.12, _CUSTOMERS)[customer]
    amount, items, distance, minutes = (usual[trade] * np.exp(logs)).T.copy()
    days, hours = random.integers(_DAYS, size=_ROWS), random.triangular(8, 16, 21, _ROWS)

    country[:2] = "NG", "BR"
    amount[2:4] *= 7
    hours[4], amount[4] = 3.2, 2 * amount[4]
    customer[5:11], country[5:11], days[5:11] = customer[5], country[5], days[5]
    hours[5:11] = hours[5] + np.arange(6) / 50

    times = np.datetime64("2026-03-02T00:00:00") + (86_400 * days + 3600 * hours).astype(int)
    columns = {
        "time": times,
        "customer_id": 40_100 + 7 * customer,
        "merchant": np.array([f"{[*_TRADES][at]}-{random.integers(1, 5)}" for at in trade]),
        "mcc": codes[trade],
        "country": country,
        "entry": random.choice(["tap", "chip", "phone"], _ROWS, p=[0.55, 0.3, 0.15]),
        "amount": amount.round(2),
        "items": items.round().astype(int),
        "distance_km": distance.round(1),
        "minutes": minutes.round(1),
    }
    ids = np.array([f"p{at:04}" for at in range(1, _ROWS + 1)])
    return {"id": ids} | {name: cells[times.argsort()] for name, cells in columns.items()}


def payments_csv() -> str:
    payments = example_payments()
    lines = [payments, *zip(*payments.values(), strict=True)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)

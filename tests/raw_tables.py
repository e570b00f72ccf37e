"""Made-up tables as a team really keeps them, with entities, categories and times."""

import numpy as np
import pandas as pd

COUNTRIES = np.array(["DE", "FR", "NL", "GB", "JP", "NG"])
CURRENCIES = np.array(["EUR", "EUR", "EUR", "GBP", "JPY", "NGN"])
RATES = np.array([1, 1, 1, 0.85, 160, 1700])


def card_payments(rows, customers, seed=0, first_day=0, days=60):
    """Honest payments. Tables of any seed have the same customers and merchants."""
    world, random = np.random.default_rng(0), np.random.default_rng([seed, 1])
    homes = world.choice(6, customers, p=[0.5, 0.2, 0.1, 0.1, 0.06, 0.04])
    habits, activity = world.normal(0, 0.4, customers), world.lognormal(0, 0.5, customers)
    merchants = max(customers // 20, 60)
    trades, prices = world.integers(8, size=merchants), world.normal(3.3, 0.7, 8)
    customer = random.choice(customers, rows, p=activity / activity.sum())
    merchant = random.integers(merchants, size=rows)
    trade, is_abroad = trades[merchant], random.random(rows) < 0.003
    country = np.where(is_abroad, random.integers(4, size=rows), homes[customer])
    euros = np.exp(prices[trade] + habits[customer] + random.normal(0, 0.4, rows))
    seconds = 86_400 * (first_day + random.integers(days, size=rows))
    seconds += (3600 * (random.normal(14, 3.5, rows) % 24)).astype(int)
    return pd.DataFrame(
        {
            "time": np.datetime64("2026-03-01T00:00:00") + seconds,
            "customer_id": 100_000 + customer,
            "merchant": np.char.add("m", merchant.astype(str)),
            "mcc": np.array([5411, 5812, 5541, 4111, 5912, 5732, 5651, 7011])[trade],
            "country": COUNTRIES[country],
            "currency": CURRENCIES[country],
            "channel": np.where(random.random(rows) < 0.1 + trade / 10, "web", "store"),
            "card": np.array(["debit", "credit", "prepaid"])[customer % 3],
            "amount": (euros * RATES[country]).round(2),
            "amount_eur": euros.round(2),
            "items": 1 + random.poisson(1.5, rows),
            "retry": (random.random(rows) < 0.04).astype(int),
        }
    )

"""Tables with known outliers: public ones, and patterns to plant."""

from functools import cache

import numpy as np
import pandas as pd

from tests.public import DATA, columns_of, records

LABELLED = sorted(path.name.removesuffix(".csv.gz") for path in DATA.glob("screening/*.csv.gz"))
MIXED = "sales", "nsl_kdd", "sick", "claims", "mushroom", "diamonds", "flights", "cards"


@cache
def labelled(name):
    """A table of ADBench (Han et al., 2022), and which of its rows are outliers."""
    table = np.loadtxt(DATA / "screening" / f"{name}.csv.gz", delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1] == 1


def mixed(name):
    """A raw table, and its labels: 1 for an outlier, and NaN for a row that was not inspected."""
    table = pd.read_csv(DATA / "mixed" / f"{name}.csv.gz", keep_default_na=False, na_values=[""])
    return table.drop(columns="label"), table["label"].to_numpy(float)


def sales_reports():
    """Luis Torgo's sales reports, the complete rows that were inspected, and the frauds."""
    amounts = columns_of("sales", "quantity", "value")
    product, verdict = np.array([(row["product"], row["inspection"]) for row in records("sales")]).T
    data = {"product": product, "quantity": amounts[:, 0], "value": amounts[:, 1]}
    return data, (verdict != "unkn") & ~np.isnan(amounts).any(axis=1), verdict == "fraud"


def with_ring(table, seed):
    """5% more rows that are nearly identical, 4 deviations from the median in three columns."""
    random, deviations = np.random.default_rng(seed), table.std(axis=0)
    center = np.median(table, axis=0)
    moved = random.choice(np.flatnonzero(deviations), 3, replace=False)
    center[moved] += 4 * deviations[moved] * random.choice([-1, 1], 3)
    ring = center + 0.05 * deviations * random.normal(size=(len(table) // 19, table.shape[1]))
    return np.vstack([table, ring]), np.arange(len(table) + len(ring)) >= len(table)


def with_swaps(table, seed):
    """3% of the rows get a fifth of their cells from other rows."""
    random, (rows, p) = np.random.default_rng(seed), table.shape
    swapped, outlier = table.copy(), random.permutation(rows) < 0.03 * rows
    for at in np.flatnonzero(outlier):
        columns = random.choice(p, max(round(p / 5), 1), replace=False)
        swapped[at, columns] = table[random.integers(rows, size=len(columns)), columns]
    return swapped, outlier


def segmented_orders(products, seed=0, rows_each=20, wrong_share=0.005):
    """Orders of products with their own prices, and which of them are priced 5 times too high.

    Tables of any seed have the same products.
    """
    catalog, random = np.random.default_rng(0), np.random.default_rng([seed, 1])
    prices, usual = catalog.lognormal(3, 1.5, products), catalog.lognormal(3, 0.7, products)
    popularity = catalog.lognormal(0, 1, products)
    product = random.choice(products, rows_each * products, p=popularity / popularity.sum())
    quantity = usual[product] * random.lognormal(0, 1, len(product))
    wrong = random.random(len(product)) < wrong_share
    price = prices[product] * random.lognormal(0, 0.15, len(product)) * np.where(wrong, 5, 1)
    names = np.char.add("p", product.astype(str))
    return {"product": names, "quantity": quantity, "value": quantity * price}, wrong

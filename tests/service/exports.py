"""Made-up files in the manner of real exports. Each holds the same amounts and days."""

from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

AMOUNTS = np.random.default_rng(0).lognormal(5.5, 1.2, 40).round(2) * np.tile([-1, -1, 1, -1], 10)
DAYS = [datetime(2025, 1, 3) + timedelta(days=2 * at) for at in range(len(AMOUNTS))]
SHOPS = ["Corner Shop", "O'Neill's Bar", "Café Müller", "ACME LTD 4471", "Rent"]


def english(value):
    return f"{value:,.2f}"


def german(value):
    return english(value).translate(str.maketrans(",.", ".,"))


def _fields(amount):
    size, is_debit = abs(amount), amount < 0
    return {
        "plain": f"{amount:.2f}",
        "size": f"{size:.2f}",
        "comma": f"{amount:.2f}".replace(".", ","),
        "english": english(amount),
        "english_size": english(size),
        "german": german(amount),
        "german_size": german(size),
        "french": german(amount).replace(".", "\u00a0"),
        "swiss": english(amount).replace(",", "'"),
        "minus": "-" * int(is_debit),
        "side": "DR" if is_debit else "CR",
        "seite": "S" if is_debit else "H",
        "booked": f"(${english(size)})" if is_debit else f"${english(size)} ",
    }


class Export(NamedTuple):
    head: str
    line: str
    tail: str = ""
    amount: str = "Amount"
    day: str | None = "Date"
    encoding: str = "utf-8"

    def content(self):
        lines = [
            self.line.format(d=day, n=1001 + at, shop=SHOPS[at % 5], **_fields(amount))
            for at, (day, amount) in enumerate(zip(DAYS, AMOUNTS, strict=True))
        ]
        sums = {"debits": AMOUNTS[AMOUNTS < 0].sum(), "credits": AMOUNTS[AMOUNTS > 0].sum()}
        tail = self.tail.format(**_fields(AMOUNTS.sum()), **sums, mean=AMOUNTS.mean())
        return "\r\n".join([self.head, *lines, tail]).encode(self.encoding)


EXPORTS = {
    "header shorter than its rows": Export(
        "Details,Date,Description,Amount,Type,Balance,Check or Slip #",
        'DEBIT,{d:%m/%d/%Y},"{shop}   WEB ID: {n}",{plain},ACH_DEBIT, ,,',
    ),
    "header longer than its rows": Export(
        "Date,Payee,Amount,Balance,Category,Notes", "{d:%d/%m/%Y},{shop},{plain},{size}"
    ),
    "header one longer than its rows": Export(
        "Date,Payee,Amount,Notes", "{d:%d/%m/%Y},{shop},{plain}"
    ),
    "summary above": Export(
        'Description,,Summary Amt.\nBeginning balance as of 01/01/2025,,"1,200.00"\n'
        'Total credits,,"5.00"\nTotal debits,,"-7.00"\n\nDate,Description,Amount,Running Bal.',
        '{d:%m/%d/%Y},"{shop}","{english}","{english_size}"',
    ),
    "no header, all quoted": Export(
        "", '"{d:%m/%d/%Y}","{plain}","*","","{shop}"', amount="x1", day="x0"
    ),
    "keys and values above": Export(
        '"Kontonummer:";"DE0212 / Giro";\n\n"Von:";"01.01.2025";\n"Kontostand:";"1.234,56 EUR";\n\n'
        '"Date";"Wertstellung";"Empfänger";"BLZ";"Amount";"Mandat";',
        '"{d:%d.%m.%y}";"{d:%d.%m.%Y}";"{shop}";"BYLADEM1001";"{german}";"";',
        encoding="cp1252",
    ),
    "a name twice": Export(
        "Umsatzanzeige;Datei erstellt am: 01.04.2025 10:00\n;Letztes Update: aktuell\n\n"
        "IBAN;DE02 1234\nSaldo;1.200,00;EUR\n\nIn der Datei finden Sie alle Umsätze, gebucht.\n\n"
        "Date;Text;Saldo;Währung;Amount;Währung",
        "{d:%d.%m.%Y};{shop};{german_size};EUR;{german};EUR",
        encoding="cp1252",
    ),
    "balances below": Export(
        "Date;Text;Amount;Währung",
        "{d:%d.%m.%Y};{shop};{german_size} {seite};EUR",
        "\n;Anfangssaldo;1.000,00 H;EUR\n;Endsaldo;{german_size} {seite};EUR",
    ),
    "closing balance in a short row": Export(
        "Date;Valuta;Vorgang;Text;Amount;",
        "{d:%d.%m.%Y};{d:%d.%m.%Y};Lastschrift;{shop};{german};",
        '\n"Alter Kontostand";"4.321,00 EUR";',
    ),
    "french, no header": Export("", "{d:%d/%m/%Y};{french};Carte;;{shop};", amount="x1", day="x0"),
    "two cells, no header": Export("", "{d:%d.%m.%Y};{comma}", amount="x1", day="x0"),
    "units and decimal commas": Export("", "{comma} kr;{comma}", amount="x0", day=None),
    "bars in the text": Export("Date,Tags,Amount", "{d:%Y-%m-%d},a|b|{shop},{plain}"),
    "numbers, no header": Export("", "{comma};{comma};{comma}", amount="x1", day=None),
    "tabs and decimal commas": Export("", "{d:%Y%m%d}\t{comma}\t{shop}", amount="x1", day=None),
    "commas in the text": Export(
        "Date;Text;Amount", "{d:%Y-%m-%d};{shop}, Main St, Springfield, UK;{plain}"
    ),
    "swiss": Export("Date;Text;Amount", "{d:%d.%m.%Y};{shop};CHF {swiss}", ";Total;CHF {swiss}"),
    "swedish": Export(
        "* Transaktioner Period 2025-01-01–2025-03-31\nRadnummer,Date,Text,Amount",
        '{n},{d:%Y-%m-%d},"{shop}","{french} kr"',
        encoding="cp1252",
    ),
    "brazilian": Export("Date;Histórico;Amount", "{d:%d/%m/%Y};{shop};{minus}R$ {german_size}"),
    "polish": Export("#Data;#Opis;Amount;", "{d:%d-%m-%Y};{shop};{french} zł;", day="#Data"),
    "dutch": Export(
        '"Datum","Naam","Tegenrekening","Amount"',
        '"{d:%Y%m%d}","{shop}","","{comma}"',
        day="Datum",
    ),
    "indian": Export(
        "Account Name :,A CUSTOMER\nAccount Number :,000123\n" + "*" * 30 + "\nDate,Ref No.,Amount",
        '{d:%d %b %Y},{n},"Rs. {english_size} {side}"',
        "**This is a computer generated statement, and needs no signature",
    ),
    "japanese": Export("Date,内容,Amount", '{d:%Y/%m/%d},振込,"{english}円"'),
    "sort code and account": Export(
        "Date,Type,Sort Code,Account Number,Description,Amount,",
        "{d:%d/%m/%Y},DEB,'30-94-57,01234567,{shop},{plain}",
    ),
    "blank before quotes": Export(
        "Date, Payee, Amount", '{d:%d-%b-%y}, "{shop}, Inc", "{english}"'
    ),
    "continuation lines": Export(
        "Date,Text,Amount,Balance", "{d:%d/%m/%Y},{shop},{plain},{size}\n,Card 4471 ref {n}"
    ),
    "broker with a disclaimer": Export(
        "\n\nBrokerage\n\nDate,Action,Symbol,Quantity,Commission ($),Amount",
        ' {d:%m/%d/%Y}, YOU BOUGHT {shop}, ABC,{size},,"{booked}"',
        '\n\n"The data in this file is for your own use, and is not advice."\n' * 12
        + "Date downloaded 04/01/2025 9:00 am",
    ),
    "broker with a total": Export(
        '"Transactions for account XXXX-1234 as of 04/01/2025"\n"Date","Action","Fees","Amount",',
        '"{d:%m/%d/%Y}","Buy","","{minus}${size}",',
        'Transactions Total,"","","{minus}${size}"',
    ),
    "end marker": Export(
        "Date,TRANSACTION ID,Amount,REG FEE", "{d:%m/%d/%Y},{n},{plain},", "***END OF FILE***"
    ),
    "exchange": Export(
        "Date,Pair,Amount,Fee", "{d:%Y-%m-%d %H:%M:%S} UTC,BTCUSDT,{plain}USDT,0.00{n}BNB"
    ),
    "debits and credits summed": Export(
        "Date,Payee,Amount",
        "{d:%Y-%m-%d},{shop},{plain}",
        ",Out,{debits:.2f}\n,In,{credits:.2f}\n,Net,{plain}",
    ),
    "statistics below": Export(
        "Sample\tAmount\tpH", "S-{n}\t{plain}\t7.{n}", "n\t40\t40\nMW\t{mean:.1f}\t7.1", day=None
    ),
    "instrument": Export(
        "[Header]\n"
        + "".join(f"Setting {at}\t{at}.5\n" for at in range(60))
        + "[Data]\nDate\tWell\tAmount\tTemp\n\t\tmg/L\t°C",
        "{d:%m/%d/%Y %I:%M:%S %p}\tA{n}\t{plain}\t21.{n}",
        encoding="utf-16",
    ),
    "logger": Export(
        '"TOA5","Station","CR1000","1234","Std.32","CPU:a.CR1","5678","Hourly"\n'
        '"Date","RECORD","Amount","Volts"\n"TS","RN","Deg C","V"\n"","","Avg","Min"',
        '"{d:%Y-%m-%d %H:%M:%S}",{n},{plain},12.{n}',
    ),
    "units in the cells": Export("Sample,Amount", "S{n},{plain} µg/m³", day=None),
    "comments above": Export(
        "# Provisional data, subject to revision, and so on.\n" * 45 + "agency\tDate\tAmount\tcd",
        "GOV\t{d:%Y-%m-%d}\t{plain}\tP",
    ),
    "aligned with comments": Export(
        "# Monthly means\n# from the station\n  Year   Amount   Days",
        "  {d:%Y}  {plain:>9}     {d:%d}",
        day=None,
    ),
    "statistical office": Export(
        "Tabelle: 12411-0001\nUmsatz: Deutschland, Stichtag;;\nDeutschland;;\nDate;Amount;Anzahl",
        "{d:%d.%m.%Y};{comma};...",
        "__________\nAb 2011: Ergebnisse, vorläufig.\n© Amt, 2025\nStand: 01.04.2025 / 10:00:00",
    ),
    "spending over a threshold": Export(
        "Department,Date,Supplier,Transaction number,Amount,VAT number,,,",
        'Health,{d:%d/%m/%Y},{shop},{n}," {minus}£{english_size} ",,,,',
        ',,,," {minus}£{english_size} ",,,,\n,,,,,,,,',
        encoding="cp1252",
    ),
    "bars and a rule": Export(
        "Date      |Payee|Amount\n----------|-----|------",
        "{d:%Y-%m-%d}|{shop}|{size}{minus}",
        "\n(40 rows affected)",
    ),
    "formulas that keep zeros": Export("Ref,Date,Amount", '="00{n}",{d:%d.%m.%Y},="{plain}"'),
    "one column": Export("Net amount", "{plain}", amount="Net amount", day=None),
    "one column with a unit": Export("Amount", "{plain} kr", day=None),
    "one column, decimal commas": Export("Amount", '"{comma}"', day=None),
}

"""Currency signs. A sign never sets a row's currency, but it can contradict it."""

# For a class in a regular expression.
SIGNS = (
    "$\u00a2-\u00a5\u058f\u060b\u09f2\u09f3\u0af1\u0bf9\u0e3f\u17db\u20a0-\u20c0\ufdfc\uff04\uffe0\uffe1\uffe5\uffe6"
)

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD BBD BMD BND BSD BZD FJD GYD JMD KYD LRD NAD SBD SRD TTD XCD"
_ALSO_WITH_A_DOLLAR_SIGN = "MXN ARS CLP COP CUP DOP UYU BRL MOP"
_CODES = {
    "$\uff04": f"{_DOLLARS} {_ALSO_WITH_A_DOLLAR_SIGN}",
    "£\uffe1": "GBP EGP FKP GIP LBP SHP SSP SYP",
    "€": "EUR",
    "¥\uffe5": "JPY CNY",
    "₹": "INR",
    "₨": "INR LKR MUR NPR PKR SCR",
    "₩\uffe6": "KRW",
    "֏": "AMD",
    "؋": "AFN",
    "৳": "BDT",
    "฿": "THB",
    "៛": "KHR",
    "₡": "CRC",
    "₦": "NGN",
    "₪": "ILS",
    "₫": "VND",
    "₭": "LAK",
    "₮": "MNT",
    "₱": "PHP",
    "₲": "PYG",
    "₴": "UAH",
    "₵": "GHS",
    "₸": "KZT",
    "₺": "TRY",
    "₼": "AZN",
    "₽": "RUB",
    "₾": "GEL",
    "﷼": "IRR OMR QAR SAR YER",
}
# By sign, the currencies that use it, the commonest first. `Rs` counts as ₨.
CURRENCIES_OF = {sign: tuple(codes.split()) for signs, codes in _CODES.items() for sign in signs}


def signs_of(currency: str) -> str:
    return "".join(sign for sign, codes in CURRENCIES_OF.items() if currency in codes)

"""Mathematics written in plain Unicode, such as `C_HMM ≤ H(μ)`, as LaTeX.

No command passes through: every character is translated or escaped, so any text compiles.
"""

import re
import unicodedata

from exactproc.algebra.printing.letters import latex_text

MAX_UNBROKEN = 30
"""A formula up to this length is not broken at its commas."""

_TOKEN = re.compile(
    r"(?P<script>[_^](?:\{(?:[^{}]|\{[^{}]*\})*\}|[-−+]?(?:[A-Za-z]+|[0-9]+|[^\W_]|[∞*±+−-])))"
    r"|(?P<low>[₀-₎ₐ-ₜᵢⱼ]+)|(?P<high>[⁰¹²³⁴-ⁿ]+)|(?P<prime>['′]+)"
    r"|(?P<root>√(?:[0-9]+|[^\W\d_]|\([^()]{1,30}\)))"
    r"|(?P<word> ?[A-Za-z]{2,30} ?)|<=|>=|!=|==|->|\.\.\.|[0-9]{20}|, |.",
    re.DOTALL,
)
_IN_NUMBER = re.compile(r"[0-9][0-9./]|[./][0-9]")
_SHORT_DECIMAL = re.compile(r"[0-9]\.[0-9]{1,9}")
_FUNCTIONS = {"log", "ln", "dim", "lim", "min", "max", "sup", "inf", "det", "cos", "sin", "exp"}
_OPERATORS = {"supp", "rank", "span", "sqrt"}
_SIGNS = {
    **{sign: sign for sign in "+-=/()[]|<>.,:;!*"},
    "<=": r"\leq",
    ">=": r"\geq",
    "!=": r"\neq",
    "==": "=",
    "->": r"\to",
    " ": "",
    "...": r"\dots",
    "…": r"\dots",
    "⋯": r"\cdots",
    "{": r"\{",
    "}": r"\}",
    "‖": r"\|",
    "∑": r"\sum",
    "∏": r"\prod",
    "∫": r"\int",
    "⊗": r"\otimes",
    "⊕": r"\oplus",
    "⊆": r"\subseteq",
    "∉": r"\notin",
    "√": r"\surd",
    "⇒": r"\Rightarrow",
    "⇔": r"\Leftrightarrow",
    "≡": r"\equiv",
    "∼": r"\sim",
    "∣": r"\mid",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
    "½": r"\tfrac12",
    **{sign: f"\\mathbb{{{letter}}}" for sign, letter in zip("ℕℤℚℝ", "NZQR")},
}


def math_latex(text: str) -> str:
    r"""Text with `_` and `^` for scripts, for math mode. Words are set upright.

    >>> print(math_latex("C_HMM ≤ log 2^n"))
    C_{\mathrm{HMM}} \leq \log 2^{n}
    """
    if _SHORT_DECIMAL.fullmatch(text):
        return text
    parts: list[str] = []
    for token in _TOKEN.finditer(text):
        part = _translated(token)
        if part.startswith(("_", "^")):
            last = [each[0] for each in parts[-2:]]
            if last and last[-1] in "_^" and (last[-1] == part[0] or last[0] == part[0]):
                parts.append("{}")  # TeX refuses two scripts of one kind on one letter
        if part and parts and _IN_NUMBER.fullmatch(parts[-1][-1] + part):
            parts[-1] += part
        elif part:
            parts.append(part)
    return "".join(
        " " * (before != "(" and part[0] not in "_^(),") + part
        for before, part in zip(["(", *parts], parts)
    )


def _translated(token: re.Match[str]) -> str:
    text = token[0]
    match token.lastgroup:
        case "script":
            return f"{text[0]}{{{math_latex(text[2:-1] if text[1] == '{' else text[1:])}}}"
        case "low" | "high":
            plain = math_latex(unicodedata.normalize("NFKC", text))
            return f"{'_' if token.lastgroup == 'low' else '^'}{{{plain}}}"
        case "prime":
            return "^{" + r"\prime" * len(text) + "}"
        case "root":
            return f"\\sqrt{{{math_latex(text[1:].strip('()'))}}}"
        case "word":
            return _word(text, token.string[token.end() : token.end() + 1])
    if text.isascii() and text.isalnum():
        return text if len(text) == 1 else text + r"\allowbreak"
    if text == ", ":
        return "," + r"\allowbreak" * (len(token.string) > MAX_UNBROKEN)
    if text in _SIGNS:
        return _SIGNS[text]
    escaped = latex_text(text)
    symbol = re.fullmatch(r"\\ensuremath\{(\\?[-\w]+)\}", escaped)
    return symbol[1] if symbol else f"\\text{{{escaped}}}"


def _word(spaced: str, following: str) -> str:
    word = spaced.strip()
    if word in _FUNCTIONS:
        return f"\\{word}"
    if word in _OPERATORS:
        return f"\\operatorname{{{word}}}"
    if word == "oo":
        return r"\infty"
    if word in ("if", "for", "and", "or", "on", "at", "as", "where", "mod"):
        return f"\\text{{{spaced}}}"
    return f"\\mathrm{{{word}}}" + r"\ " * (spaced.endswith(" ") and following.isalnum())

"""From a parsed expression to terms. Text is read as a number where arithmetic needs one."""

import difflib
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any, ClassVar

from sqlglot import Dialect, exp, parser, tokens
from sqlglot.errors import ParseError, TokenError

from retail_lake.expressions.functions import FUNCTIONS, check_arguments, check_constant, check_pattern
from retail_lake.expressions.terms import (
    NUMBER,
    Kind,
    Step,
    Term,
    Type,
    calculated,
    chosen,
    input_name,
    joined_key,
    made_of,
    name_for,
    of_a_typed_column,
)
from retail_lake.intake.formats.headers import match_key
from retail_lake.lakehouse.sql import literal

NULL, TRUE, FALSE = Term("NULL", None), Term("true", "condition"), Term("false", "condition")
BLANK = {"text": "''", "number": f"CAST(NULL AS {NUMBER})", "condition": "false"}
ARITHMETIC: dict[type, str] = {
    exp.Add: "{} + {}",
    exp.Sub: "{} - {}",
    exp.Mul: "{} * {}",
    exp.Div: "{} / nullif({}, 0)",
}
COMPARISONS: dict[type, str] = {exp.EQ: "=", exp.NEQ: "!=", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">="}
MATCHES: dict[type, str] = {exp.Like: "LIKE", exp.ILike: "ILIKE", exp.RegexpLike: "RLIKE"}
# How many times each takes.
OF_TIMES = {**dict.fromkeys(("year", "month", "day", "dayofweek", "hour"), 1), "datediff": 2}
QUOTING = "put text in single quotes, and a column's name in backticks or double quotes if it has spaces"


class _Written(Dialect):
    """Functions are left as they were written, and a name may be in either kind of quotes."""

    class Tokenizer(tokens.Tokenizer):
        IDENTIFIERS: ClassVar[Any] = ["`", '"']

    class Parser(parser.Parser):
        FUNCTIONS: ClassVar[Any] = {}
        FUNCTION_PARSERS: ClassVar[Any] = {name: parser.Parser.FUNCTION_PARSERS[name] for name in ("CAST", "TRY_CAST")}


def _constant(node: exp.Expr) -> str | None:
    if isinstance(node, exp.Neg) and node.this.is_number:
        return f"-{node.this.name}"
    return node.name if isinstance(node, exp.Literal) else None


def _as_a_time(term: Term) -> Term:
    """Beside a time, a constant takes the same form, in which times compare as text."""
    if term.is_time or term.kind is None or not term.sql.startswith("'"):
        if term.kind == "number":
            raise ValueError("it compares a time with a number; write a time as '2026-01-31' or '2026-01-31 18:00'")
        return term
    try:
        return Term(literal(f"{datetime.fromisoformat(term.sql[1:-1]):%Y-%m-%d %H:%M:%S}"), "text")
    except ValueError:
        raise ValueError(f"{term.sql} is no time; write one as '2026-01-31' or '2026-01-31 18:00'") from None


class Compiler:
    def __init__(self, types: Mapping[str, Type] | None = None) -> None:
        self._types = types
        self.inputs: dict[str, str] = {}
        self.steps: dict[str, Step] = {}

    def parse(self, written: str) -> Term:
        try:
            found = _Written().parse(written)
        except (ParseError, TokenError):
            found = []
        if len(found) != 1 or found[0] is None or isinstance(found[0], exp.Alias):
            raise ValueError(f"`{written}` is not one SQL expression; {QUOTING}")
        return self._term(found[0])

    def as_kind(self, term: Term, kind: Kind) -> Term:
        if term.kind in (kind, None):
            return term if term.kind else Term(BLANK[kind], kind)
        if "condition" in (term.kind, kind):
            raise ValueError(f"it has a {term.kind} where a {kind} is needed".replace("a text", "text"))
        if kind == "text":
            return made_of(f"coalesce(regexp_replace(CAST({term.sql} AS STRING), '[.]?0+$', ''), '')", kind, term)
        name = self._step(Step("number", term.sql, term.depth + 1))
        return calculated(
            name, made_of(name, kind, term, Term(name, kind, f"{name}_fault IS NOT NULL", term.depth + 1))
        )

    def as_written(self, term: Term) -> Term:
        """As a file would hold it. A number never has three places, which could be read as thousands."""
        text = self.as_kind(term, "text")
        padded = f"regexp_replace({text.sql}, '([.][0-9]{{3}})$', '$1 0')"
        return made_of(f"replace({padded}, ' ', '')", "text", text) if term.kind == "number" else text

    def _step(self, step: Step) -> str:
        name = name_for(step.kind + step.sql)
        self.steps[name] = step
        return name

    def _typed(self, column: exp.Column, key: str) -> Term:
        known = self._types or {}
        if not (type_ := next((type_ for name, type_ in known.items() if match_key(name) == key), None)):
            nearest = difflib.get_close_matches(column.name, known, n=1)
            hint = f"did you mean `{nearest[0]}`?" if nearest else f"choose from {', '.join(known)}"
            raise ValueError(f"unknown column `{column.sql()}`; {hint}")
        return of_a_typed_column(input_name(key), type_)

    def _as(self, kind: Kind, node: exp.Expr) -> Term:
        return self.as_kind(self._term(node), kind)

    def _alike(self, terms: list[Term]) -> tuple[Kind, list[Term]]:
        terms = [*map(_as_a_time, terms)] if any(term.is_time for term in terms) else terms
        kinds = {term.kind for term in terms}
        kind: Kind = "condition" if "condition" in kinds else "number" if "number" in kinds else "text"
        return kind, [self.as_kind(term, kind) for term in terms]

    def _term(self, node: exp.Expr) -> Term:
        if node.args.get("negate"):
            node.set("negate", None)
            return self._term(exp.Not(this=node))
        match node:
            case exp.Paren():
                return self._term(node.this)
            case exp.Null():
                return NULL
            case exp.Boolean():
                return TRUE if node.this else FALSE
            case exp.Literal() if node.is_string:
                return Term(literal(node.name), "text")
            case exp.Literal() if abs(Decimal(node.name)) < 10**12:
                return Term(f"CAST('{Decimal(node.name):f}' AS {NUMBER})", "number")
            case exp.Column() if not node.db and match_key(node.name):
                key = joined_key(node.table, node.name) if node.table else match_key(node.name)
                self.inputs.setdefault(key, node.name)
                return Term(input_name(key), "text", is_column=True) if self._types is None else self._typed(node, key)
            case exp.Neg():
                number = self._as("number", node.this)
                return made_of(f"(-{number.sql})", "number", number)
            case exp.Binary() if type(node) in ARITHMETIC:
                left, right = self._as("number", node.left), self._as("number", node.right)
                return calculated(ARITHMETIC[type(node)].format(left.sql, right.sql), left, right)
            case exp.DPipe():
                return self._call("concat", [node.left, node.right])
            case exp.Case():
                tests = [node.this.eq(when.this) if node.this else when.this for when in node.args["ifs"]]
                return self._case(tests, [when.args["true"] for when in node.args["ifs"]], node.args.get("default"))
            case exp.If():
                return self._case([node.this], [node.args["true"]], node.args.get("false"))
            case exp.Cast():
                return self._cast(node)
            case exp.Anonymous():
                return self._call(node.name.lower(), node.expressions)
        return self._condition(node)

    def _condition(self, node: exp.Expr) -> Term:
        match node:
            case exp.And():
                return chosen(
                    [(self._as("condition", node.left), self._as("condition", node.right))], FALSE, "condition"
                )
            case exp.Or():
                return chosen(
                    [(self._as("condition", node.left), TRUE)], self._as("condition", node.right), "condition"
                )
            case exp.Not():
                test = self._as("condition", node.this)
                return made_of(f"(NOT {test.sql})", "condition", test)
            case exp.Is() if isinstance(node.expression, exp.Null):
                return self._is_blank(self._term(node.this))
            case exp.Binary() if type(node) in COMPARISONS:
                operator, terms = COMPARISONS[type(node)], [self._term(node.left), self._term(node.right)]
                if operator not in ("=", "!=") and all(term.is_column for term in terms):
                    terms[0] = self.as_kind(terms[0], "number")  # As text, 9 would be more than 10.
                _, (left, right) = self._alike(terms)
                return made_of(f"coalesce({left.sql} {operator} {right.sql}, false)", "condition", left, right)
            case exp.In() if node.expressions:
                _, terms = self._alike([*map(self._term, [node.this, *node.expressions])])
                listed = ", ".join(term.sql for term in terms[1:])
                return made_of(f"coalesce({terms[0].sql} IN ({listed}), false)", "condition", *terms)
            case exp.Between():
                return self._term(
                    exp.And(this=node.this >= node.args["low"], expression=node.this <= node.args["high"])
                )
            case exp.Binary() if type(node) in MATCHES:
                operator, text = MATCHES[type(node)], self._as("text", node.left)
                pattern = check_constant(operator, "constant", _constant(node.right))
                if operator == "RLIKE":
                    check_pattern(pattern)
                pattern = pattern if operator == "RLIKE" else pattern.replace("\\", "\\\\")
                return made_of(f"({text.sql} {operator} {literal(pattern)})", "condition", text)
        raise ValueError(f"`{node.sql()}` is not supported in an expression")

    def _is_blank(self, term: Term) -> Term:
        is_never_null = term.kind == "text" and not term.is_time
        return made_of(f"({term.sql} = '')" if is_never_null else f"({term.sql} IS NULL)", "condition", term)

    def _case(self, tests: list[exp.Expr], values: list[exp.Expr], otherwise: exp.Expr | None) -> Term:
        kind, terms = self._alike([*map(self._term, values), self._term(otherwise) if otherwise else NULL])
        return chosen([*zip([self._as("condition", test) for test in tests], terms, strict=False)], terms[-1], kind)

    def _cast(self, node: exp.Cast) -> Term:
        if node.to.is_type(*exp.DataType.TEXT_TYPES) or node.to.name.lower() == "string":
            term = self._as("text", node.this)
        elif node.to.is_type(*exp.DataType.NUMERIC_TYPES):
            term = self._as("number", node.this)
            if node.to.is_type(*exp.DataType.INTEGER_TYPES):
                term = calculated(f"CAST(CAST({term.sql} AS BIGINT) AS {NUMBER})", term)
            elif places := node.to.expressions[1:]:
                term = self._call("round", [node.this, places[0].this])
        elif node.to.is_type("date", "timestamp"):
            term = self._call("to_date" if node.to.is_type("date") else "to_timestamp", [node.this])
        else:
            raise ValueError(f"nothing can be cast to {node.to.sql()} in an expression")
        return Term(term.sql, term.kind, None, term.depth) if isinstance(node, exp.TryCast) else term

    def _sum(self, term: Term) -> Term:
        value = self._step(Step("sum", f"sum(IF(_fault IS NULL, {term.sql}, NULL))", term.depth + 1))
        fails = self._step(Step("sum", f"max(IF(_fault IS NULL AND ({term.fails or 'false'}), 1, 0))", term.depth + 1))
        return calculated(value, Term(value, "number", f"{fails} = 1", term.depth + 1))

    def _call(self, name: str, arguments: list[exp.Expr]) -> Term:
        if name in ("coalesce", "ifnull", "nvl") and len(arguments) > 1:
            kind, terms = self._alike([*map(self._term, arguments)])
            given = [(made_of(f"(NOT {self._is_blank(term).sql})", "condition", term), term) for term in terms[:-1]]
            return chosen(given, terms[-1], kind)
        if name == "nullif" and len(arguments) == 2:
            return self._case([arguments[0].eq(arguments[1])], [exp.Null()], arguments[0])
        if name == "sum" and len(arguments) == 1:
            return self._sum(self._as("number", arguments[0]))
        if OF_TIMES.get(name) == len(arguments) and self._types is not None:
            times = [*map(self._term, arguments)]
            if not all(term.is_time for term in times):
                raise ValueError(f"{name} takes only columns that are times")
            as_ = "TIMESTAMP" if name == "hour" else "DATE"
            stamps = ", ".join(f"CAST(CAST({term.sql} AS TIMESTAMP) AS {as_})" for term in times)
            return Term(f"CAST({name}({stamps}) AS {NUMBER})", "number")
        if name not in FUNCTIONS:
            nearest = "".join(f"; did you mean {near}?" for near in difflib.get_close_matches(name, FUNCTIONS, n=1))
            raise ValueError(f"expressions have no function {name} with those arguments{nearest}")
        return self._function(name, arguments)

    def _function(self, name: str, arguments: list[exp.Expr]) -> Term:
        function, terms, constants, written = FUNCTIONS[name], [], [], []
        for node, parameter in zip(arguments, function.parameters(name, len(arguments)), strict=True):
            if parameter in ("text", "number", "position"):
                terms.append(self._as("text" if parameter == "text" else "number", node))
                position = f"CAST(try_cast({terms[-1].sql} AS SMALLINT) AS BIGINT)"  # Sail takes no narrower type.
                written.append(position if parameter == "position" else terms[-1].sql)
            else:
                constants.append(check_constant(name, parameter, _constant(node)))
                written.append(constants[-1] if parameter in ("count", "place", "bits") else literal(constants[-1]))
        check_arguments(name, constants)
        if name.startswith("to_"):
            shown = "yyyy-MM-dd" if name == "to_date" else "yyyy-MM-dd HH:mm:ss"
            time = f"date_format(try_to_timestamp({', '.join(written)}), '{shown}')"
            return made_of(f"coalesce({time}, '')", "text", *terms, fails=f"{written[0]} != '' AND {time} IS NULL")
        call = f"{name}({', '.join(written)})"
        if function.gives == "number":
            return calculated(f"try_cast({call} AS {NUMBER})", *terms)
        return made_of(f"coalesce({call}, {BLANK[function.gives]})", function.gives, *terms)

"""What a column's name says of it. Patterns are matched against its words, in lower case."""

import re

ID = r"(.* )?(id|uuid)|customer|user|patient|subject|student|session"
NUMBERING = r"(.* )?(no|nr|num|number|code|key|index)"
YEAR = r"(.* )?(year|yr)( built| sold)?"
TIME = r"(.* )?(year|date|time|timestamp)"
DATE = (
    r"(?!.*to date)(.* )?(date|datetime|datum|fecha|dob|birthday|birthdate)( .*)?"
    r"|day|born|(.* )?(since|until)|.*ed (at|on)|.*(날짜|일자|日付|日期)"
)
AHEAD = r"(.* )?(expir\w*|due|maturity|deadline|until)( .*)?"  # dates that are yet to come
# Names that tables give their targets, the surest first.
TARGETS = r"target|label|class|y|y .*|outcome|survived|churn|diagnosis", r"species|sale ?price"
PRICE = "price"  # a target, unless the table has a likelier one
LIKELY_TARGET = r"(.* )?(target|label|class|outcome|churn|price)( .*)?"
CLASSES = r"(.* )?(label|class|type|species|category)"
ASIDE = r"year|date|time|month|day|id|notes?|comments?|(is )?(train|test)|split|fold"


def says(pattern: str, name: object) -> bool:
    """orderDate, Order_Date and order date are one name."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", str(name)).strip().lower()
    return bool(re.fullmatch(pattern, words))

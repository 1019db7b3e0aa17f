"""Chinese, Korean and Vietnamese names, which put the surname first. Words are folded."""

import re

from .diminutives import common_genders
from .word_lists import word_list

SURNAMES = word_list("surnames", "east asian")
_CHINESE = "(?:чж|цз|[бпмфдтнлгкхцсчшжв])?(?:[аэеиоуыюя]|[ая]о|оу|у[аоэя]|ю[аэе])(?:нь|н|й)?"
_KOREAN = "(?:дж|чж|[кптч]х|нг|[бпмфдтнлгкхсчшрвйз])?в?(?:[аэеиоуыюя]|уа|уо|ыо|ие)(?:нг|нь|ль|[нмкптйр])?"
_GIVEN = re.compile(f"(?:{_CHINESE}){{1,2}}|{_KOREAN}[ -]{_KOREAN}")


def is_east_asian(surname: str, given: str) -> bool:
    """«Си Цзиньпин» and «Пан Ги Мун», but not «Ким Анна» or «Ли Освальд»."""
    return surname in SURNAMES and bool(_GIVEN.fullmatch(given)) and not (len(given) > 3 and common_genders(given))

"""Chinese, Korean and Vietnamese names, which put the surname first. Words are folded."""

import re

from .diminutives import common_genders

SURNAMES = frozenset(
    """ван ли чжан лю чэнь чень ян хуан чжао чжоу у сюй сунь ма чжу ху го хэ гао линь ло чжэн лян се сун тан
    хань фэн дэн цао пэн цзэн сяо тянь дун юань пань юй цзян цай цзя дин вэй вэнь сюэ е янь си мао чан цинь
    цянь фань лу су бо яо шэнь хуа гэн мэн жэнь цуй ай лай ким пак пан чхве чон кан чо юн лим им хан о со
    син квон хван ан сон рю хон мун но ро нам пэ бэ ри ю чхон нгуен чан ле фам хоанг хо во""".split()
)
_CHINESE = "(?:чж|цз|[бпмфдтнлгкхцсчшжв])?(?:[аэеиоуыюя]|[ая]о|оу|у[аоэя]|ю[аэе])(?:нь|н|й)?"
_KOREAN = "(?:дж|чж|[кптч]х|нг|[бпмфдтнлгкхсчшрвйз])?в?(?:[аэеиоуыюя]|уа|уо|ыо|ие)(?:нг|нь|ль|[нмкптйр])?"
_GIVEN = re.compile(f"(?:{_CHINESE}){{1,2}}|{_KOREAN}[ -]{_KOREAN}")


def is_east_asian(surname: str, given: str) -> bool:
    """«Си Цзиньпин» and «Пан Ги Мун», but not «Ким Анна» or «Ли Освальд»."""
    return surname in SURNAMES and bool(_GIVEN.fullmatch(given)) and not (len(given) > 3 and common_genders(given))

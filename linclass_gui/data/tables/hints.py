"""Tell from a column's name and values whether it holds ids, dates, or a split of the rows."""

import re
import unicodedata

import numpy as np

from linclass_gui.data import dataset
from linclass_gui.data.tables.table import MANY_COLUMNS, RawColumn, RawTable


def _words(text: str) -> frozenset[str]:
    return frozenset(unicodedata.normalize("NFKC", text.casefold()).split())


# Names of a label, from the surest to the least sure.
SURE_LABEL_NAMES = _words("label labels target")
LABEL_NAMES = SURE_LABEL_NAMES | _words("class classes species diagnosis outcome")
LIKELY_LABEL_NAMES = _words("""
    y category variety type kind result group output out klasse classe clase klasa класс
    espèce especie espécie etiqueta kategorie categoria categoría catégorie 类别 類別 标签 クラス
""")

IDS = _words("id ids idx uid uuid guid identifier identifiant identificador rowid rownames rowname")
NUMBERINGS = _words("""
    no nr num number # № nº n° index row key code serial ref nummer numéro numero número nro
    codigo código codice kennung lfd lp stt номер код αριθμός رقم מספר 번호 순번
""")
# Chinese and Japanese names have no spaces, so these are looked for at a name's end.
NUMBERING_ENDINGS = ("编号", "編號", "序号", "序號", "学号", "號碼", "号码", "番号", "번호")
THINGS_NUMBERED = _words("""
    row line sample specimen subject patient participant respondent student customer case record
    obs observation instance item entry account ticket order serial roll
""")

DATES = _words("""
    date dates datetime timestamp dob birthday birthdate datum fecha dato päivämäärä tarih
    tanggal дата born geboren geburtstag
""")
DATE_ENDINGS = ("datum", "日期", "日付", "年月日", "날짜")
TIMES = _words("""
    day time when data tag jour dia día created updated recorded measured sampled collected
    observed visit start end
""")

MEASURES = _words("""
    age amount area balance budget calories capacity cost count counts days depth diameter
    distance dose duration earnings elevation altitude energy frequency gdp girth height hours
    income length load mass mileage minutes points population power pressure price profit rate
    rent revenue salary sales score seconds size speed temperature total value volume wage weight
    width years alter einkommen fläche gehalt gewicht größe höhe länge masse miete preis poids
    prix revenu salaire taille altura edad ingreso peso precio salario возраст вес цена 价格 收入
    mm cm km kg mg ml ms hz pa usd eur gbp
""")

TRAINING = _words("""
    train training trn tr learn learning fit calibration entraînement apprentissage entrenamiento
    treino treinamento addestramento обучение 训练 训练集 訓練 学習
""")
TEST = _words("""
    test testing tst te ts holdout heldout eval evaluation prueba teste prova тест 测试 测试集
    テスト
""")
VALIDATION = _words("val valid validation validate dev validación validierung 验证 验证集")
SPLITS = _words("split fold folds kfold cv partition subset")
FILLERS = _words("""
    is in for use used as set data dataset row sample flag split mask ist für es para est pour
""")

TOTALS = _words("total totals sum subtotal average mean summe gesamt somme totale 合计 合計")

YES = _words("1 true t yes y x ja oui sí si sim")
NO = _words("0 false f no n nein non não")


def words_of(name: str) -> list[str]:
    """The words in a name, in small letters: "PassengerId" has "passenger" and "id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"n°|[^\W\d_]+|\d+|#", spaced.casefold())


# Ids and row numbers

_FEWEST = 12  # rows, below which values that never repeat prove nothing
_FEWEST_GROUPS = 7  # values, below which a column is more likely a category than a numbering


def is_id(table: RawTable, index: int) -> bool:
    """Whether a column names or numbers the rows."""
    column = table.columns[index]
    if has_id_name(column, is_first=index == 0):
        return True
    if column.numbers is None:
        rows = len(column.sample)
        return column.distinct_count > (0.6 * rows if rows >= _FEWEST else max(3, rows - 1))
    if is_measure(column) or (index and len(table.columns) > MANY_COLUMNS):
        return False
    if _numbers_groups(column):
        return True
    values = _distinct_wholes(column)
    if values is None:
        return False
    never_repeats = _never_repeats(values)
    is_untitled = not column.is_named or words_of(column.name)[:1] == ["unnamed"]
    if index == 0 and is_untitled and table.columns[1:] and table.columns[1].is_named:
        return never_repeats  # as R and pandas write their row names
    if len(values) < _FEWEST:
        return False
    is_long_count = len(values) > 20 and np.ptp(values) < len(values)
    if _is_variable(column) and not is_long_count:
        return False  # An exercise's x may well be 1, 2, 3, …
    if (never_repeats and _would_repeat(values)) or _counts_up(values):
        return True
    is_sorted = never_repeats and bool((np.diff(values) > 0).all())
    return index == 0 and (is_sorted or _are_codes(values, is_untitled))


def may_be_id(table: RawTable, index: int) -> bool:
    """Whether a column that passes for a measurement is enough like an id to be pointed out."""
    column = table.columns[index]
    if index and len(table.columns) > MANY_COLUMNS:
        return False
    values = _distinct_wholes(column)
    if values is None or len(values) < 6 or not _never_repeats(values):
        return False
    steps = np.diff(values)
    if (steps > 0).all() or (steps < 0).all():
        return True
    is_odd = index == 0 or np.median(values) >= 10_000 or column.name.casefold().endswith("id")
    return len(values) >= _FEWEST and bool(is_odd) and not is_measure(column)


def may_number_rows(column: RawColumn) -> bool:
    """Whether a column mostly goes up by 1 from row to row, though it repeats or restarts."""
    if column.numbers is None or not column.is_whole or column.distinct_count < _FEWEST_GROUPS:
        return False
    if is_measure(column) or _is_variable(column):
        return False
    values = column.numbers[~column.missing][:5000]
    changes = values[np.diff(values, prepend=np.nan) != 0]
    return len(values) >= _FEWEST and _counts_up(changes)


def has_id_name(column: RawColumn, is_first: bool = False) -> bool:
    """Whether a column's name says that it is an id, and its values allow that."""
    words = words_of(column.name)
    if not column.is_named or not words:
        return False
    is_thing = words[0].removesuffix("id") in THINGS_NUMBERED
    is_numbered = words[-1] in NUMBERINGS and (is_thing or (is_first and words[-1] != "index"))
    # The vaguer the name, the larger the share of values that must differ.
    if words[-1] in IDS or words[0] in IDS:
        share = 0.0
    elif column.name.endswith(NUMBERING_ENDINGS) or set(words) <= NUMBERINGS:
        share = 0.6
    elif (is_numbered or (is_thing and len(words) == 1)) and not is_measure(column):
        share = 0.9
    else:
        return False
    is_fractional = column.numbers is not None and not column.is_whole
    return not is_fractional and column.distinct_count > share * len(column.sample)


def is_measure(column: RawColumn) -> bool:
    """Whether a column's name has a quantity or a unit in it."""
    has_unit = column.name.endswith((")", "]")) or any(sign in column.name for sign in "$€£¥%")
    return has_unit or not MEASURES.isdisjoint(words_of(column.name))


def _is_variable(column: RawColumn) -> bool:
    """Whether a column is named as in an exercise: x, or x2."""
    return bool(re.fullmatch(r"[A-Za-z]\d*", column.name))


def _numbers_groups(column: RawColumn) -> bool:
    """Whether a column such as "patient" numbers things that each have several rows."""
    words = words_of(column.name)
    if not words or not column.is_whole or column.distinct_count < _FEWEST_GROUPS:
        return False
    return words[0].removesuffix("id") in THINGS_NUMBERED and set(words[1:]) <= NUMBERINGS


def _counts_up(values: np.ndarray) -> bool:
    """Whether nearly every value is one more than the one before."""
    return bool(np.mean(np.diff(values) == 1) >= 0.8)


def _distinct_wholes(column: RawColumn) -> np.ndarray | None:
    """A column's values, if they are whole, not negative, and mostly different."""
    if column.numbers is None or len(column.sample) < 3 or not column.is_whole:
        return None
    if column.distinct_count <= 0.6 * len(column.sample) or column.sample.min() < 0:
        return None
    return column.numbers[~column.missing]


def _never_repeats(values: np.ndarray) -> bool:
    first = values[:5000]  # These rule most long columns out.
    if len(np.unique(first)) < len(first):
        return False
    return bool((values[1:] > values[:-1]).all()) or len(np.unique(values)) == len(values)


def _would_repeat(values: np.ndarray) -> bool:
    """Whether so many measurements in so narrow a range would almost surely include a repeat."""
    pairs = len(values) * (len(values) - 1) / 2
    ties_expected = pairs / (np.ptp(values) + 1)
    return bool(ties_expected >= 5)


def _are_codes(values: np.ndarray, is_untitled: bool) -> bool:
    """Whether values are long and unrounded, as customers' and specimens' numbers are."""
    if np.mean(values % 10 == 0) > 0.5 or len(np.unique(values)) < 0.9 * len(values):
        return False
    if is_untitled:
        return bool(np.median(values) >= 100_000)
    shortest, longest = (len(str(int(value))) for value in (values.min(), values.max()))
    return shortest == longest >= 6


# Dates that are written as numbers: 45292, 20240101 or 1704067200

_SERIALS = (36_526, 51_136)  # the years 2000 to 2039, in a spreadsheet's days
_SECONDS = (946_684_800, 2_208_988_800)  # the same years, in seconds from 1970


def is_date(column: RawColumn) -> bool:
    """Whether a column of numbers holds dates. The vaguer its name, the more they must fit."""
    if column.numbers is None or not len(column.sample) or column.sample.min() < 3000:
        return False
    values, words = column.sample, words_of(column.name) or [""]
    if words[-1] in DATES or column.name.casefold().endswith(DATE_ENDINGS):
        return True
    if is_measure(column):
        return False
    if words[0] in DATES:
        return True
    if column.is_whole and column.distinct_count >= 5 and _are_calendar_days(values):
        return True
    if not TIMES.isdisjoint(words) or words[-1] in ("at", "on"):
        is_day = column.is_whole and _within(values, _SERIALS) and "time" not in words
        return is_day or _within(values, _SECONDS) or _within(values / 1000, _SECONDS)
    # A measurement near 45,000 seldom stays within a few hundred of it.
    return may_be_date(column) and column.distinct_count >= 10 and np.ptp(values) <= 2 * 366


def may_be_date(column: RawColumn) -> bool:
    """Whether a column's values all fit recent dates, though its name does not say so."""
    if not column.is_whole or column.distinct_count < 3:
        return False
    fits = _within(column.sample, _SERIALS) or _within(column.sample, _SECONDS)
    return fits and not is_measure(column)


def stray_date(column: RawColumn) -> float | None:
    """A value such as 45415 among small ones, which a spreadsheet made of 3.5 as "3 May"."""
    if column.numbers is None or column.is_whole or np.median(column.sample) > 32:
        return None
    large = column.numbers[column.numbers > 1000]
    if len(large) and _within(large, _SERIALS) and not (large % 1).any():
        return float(large[0])
    return None


def _within(values: np.ndarray, ends: tuple[int, int]) -> bool:
    return bool(ends[0] <= values.min() and values.max() < ends[1])


def _are_calendar_days(values: np.ndarray) -> bool:
    """Whether every value reads as a year, a month and a day, as 20240131 does."""
    months, days = values // 100 % 100, values % 100
    return (
        _within(values, (19_000_000, 21_000_000))
        and _within(months, (1, 13))
        and _within(days, (1, 32))
    )


# Columns that say which rows are for training and which for testing

_SETS = TRAINING | TEST | VALIDATION
_SURE_FLAGS = ("train", "holdout", "heldout")  # Alone, "test" is more likely a test's result.


def sets_in(column: RawColumn) -> np.ndarray | None:
    """Each row's index into the dataset's `SETS`, or None if the column does not split the rows."""
    if column.joined_from or column.declared == "label":
        return None
    if column.numbers is None and 0 < column.distinct_count <= 12:
        codes, texts = column.texts
        keys = np.array([_key_word(text) for text in texts], object)
        sets = set(keys) & _SETS
        # Alone, a word such as "valid" or "tr" is too likely to mean something else.
        is_clear = sets <= {"train", "training", "test"} or (sets & TRAINING and sets - TRAINING)
        if sets and is_clear and _has_only(column, np.isin(keys, list(sets))):
            return np.array([_set_named(key) for key in keys])[codes]
    if (held_out := _held_out_by_flag(column)) is None:
        return None
    return held_out * (_set_named(_key_word(column.name)) or dataset.TEST)


def _set_named(word: str) -> int:
    if word in VALIDATION:
        return dataset.VALIDATION
    return dataset.TEST if word in TEST else dataset.TRAINING


def _held_out_by_flag(column: RawColumn) -> np.ndarray | None:
    """The rows that a column of yes and no holds out, if it has a name such as "is_train"."""
    word = _key_word(column.name)
    if word not in _SETS or len(word) < 3 or not 0 < column.distinct_count <= 6:
        return None
    codes, texts = column.texts
    answers = [text.casefold().removesuffix(".0") for text in texts]
    if not _has_only(column, np.isin(answers, list(YES | NO))):
        return None
    is_yes = np.isin(answers, list(YES))[codes]
    is_test = ~is_yes if word in TRAINING else is_yes
    is_one_word = word == column.name.casefold()
    if is_one_word and word not in _SURE_FLAGS:
        return None
    if is_one_word or word == "valid":  # These may mean "goes by train", or "is sound".
        return is_test if 0 < is_test.mean() < 0.5 else None
    return None if is_test.all() else is_test


def _has_only(column: RawColumn, is_known: np.ndarray) -> bool:
    """Whether a column has only the texts that `is_known` marks, but for a stray such as a unit."""
    known = is_known[column.texts[0]]
    strays = int(np.count_nonzero(~known & ~column.missing))
    return strays <= min(2, int(known.sum()) // 10)


def is_about_split(column: RawColumn) -> bool:
    """Whether a column surely says how the rows were split, if only by numbering the parts."""
    if sets_in(column) is not None:
        return True
    words = set(words_of(column.name))
    hints = words & SPLITS or (words & TRAINING and words & (TEST | VALIDATION))
    is_named_so = hints and words <= SPLITS | FILLERS | _SETS | {"k", "or"}
    return (
        bool(is_named_so)
        and column.distinct_count <= 20
        and (column.is_whole or column.numbers is None)
    )


def may_be_split(column: RawColumn) -> bool:
    """Whether a column of two or three values has a name that hints at training and test rows."""
    words = {word for word in words_of(column.name) if len(word) > 2}
    is_named_so = words == {"set"} or not words.isdisjoint(_SETS | SPLITS)
    return is_named_so and 2 <= column.distinct_count <= 3


def _key_word(text: str) -> str:
    """The word that matters in a text: "train" in "is_train", or "test" in "Test set"."""
    core = "".join(word for word in words_of(text) if word not in FILLERS)
    for known in (core, core.removeprefix("is"), core.removesuffix("set")):
        if known in _SETS:
            return known
    return core

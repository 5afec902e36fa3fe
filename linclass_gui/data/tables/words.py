"""Words in a column's name or cells that hint at what the column is for."""

import re
import unicodedata


def _words(text: str) -> frozenset[str]:
    return frozenset(unicodedata.normalize("NFKC", text.casefold()).split())


# Names of a label, from the surest to the least sure.
SURE_LABEL_NAMES = _words("label labels target")
USUAL_LABEL_NAMES = _words("class classes species diagnosis")
LABEL_NAMES = SURE_LABEL_NAMES | USUAL_LABEL_NAMES | {"outcome"}
LIKELY_LABEL_NAMES = _words("""
    outcome y category variety type kind result group output out klasse classe clase klasa класс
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

"""Accuracy on test texts that have been altered as writers and scanners alter them.

The substitutions owe nothing to those that a model uses: the lists here are model-written, and the
simplified forms are hanziconv's, where a model has OpenCC's table and the glyphs' own likeness.
"""

import random
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from hanziconv.charmap import simplified_charmap, traditional_charmap

from ceclcnn.analysis.evaluation import Evaluation
from ceclcnn.examples import Examples
from ceclcnn.model import Model
from ceclcnn.text import normalised_spans

_MOST_TEXTS = 5000
_FEWEST_TEXTS = 20
_OLD_KANJI = (
    "亜亞 悪惡 圧壓 囲圍 医醫 為爲 壱壹 隠隱 栄榮 営營 衛衞 駅驛 円圓 塩鹽 縁緣 応應 欧歐 殴毆 "
    "桜櫻 奥奧 横橫 温溫 仮假 価價 画畫 会會 絵繪 壊壞 懐懷 拡擴 殻殼 覚覺 学學 岳嶽 楽樂 巻卷 "
    "陥陷 勧勸 寛寬 関關 歓歡 観觀 気氣 帰歸 亀龜 偽僞 戯戲 犠犧 旧舊 拠據 挙擧 虚虛 峡峽 狭狹 "
    "郷鄕 暁曉 区區 駆驅 勲勳 径徑 茎莖 恵惠 渓溪 経經 蛍螢 軽輕 継繼 鶏鷄 芸藝 撃擊 欠缺 研硏 "
    "県縣 倹儉 剣劍 険險 圏圈 検檢 献獻 権權 顕顯 験驗 厳嚴 広廣 効效 恒恆 黄黃 鉱鑛 号號 国國 "
    "黒黑 砕碎 済濟 斎齋 剤劑 雑雜 参參 桟棧 蚕蠶 惨慘 賛贊 残殘 糸絲 歯齒 児兒 辞辭 湿濕 実實 "
    "写寫 釈釋 寿壽 収收 従從 渋澁 獣獸 縦縱 粛肅 処處 緒緖 叙敍 将將 称稱 焼燒 証證 奨奬 条條 "
    "状狀 乗乘 浄淨 剰剩 畳疊 縄繩 壌壤 嬢孃 譲讓 醸釀 触觸 嘱囑 真眞 寝寢 慎愼 尽盡 図圖 粋粹 "
    "酔醉 穂穗 随隨 髄髓 枢樞 数數 瀬瀨 声聲 斉齊 静靜 窃竊 摂攝 専專 浅淺 戦戰 践踐 銭錢 潜潛 "
    "繊纖 禅禪 双雙 壮壯 争爭 荘莊 捜搜 挿插 巣巢 装裝 総總 騒騷 増增 蔵藏 臓臟 即卽 属屬 続續 "
    "堕墮 対對 体體 帯帶 滞滯 台臺 滝瀧 択擇 沢澤 担擔 単單 胆膽 団團 断斷 弾彈 遅遲 痴癡 虫蟲 "
    "昼晝 鋳鑄 庁廳 徴徵 聴聽 勅敕 鎮鎭 逓遞 鉄鐵 点點 転轉 伝傳 灯燈 当當 党黨 盗盜 稲稻 闘鬪 "
    "徳德 独獨 読讀 届屆 弐貳 悩惱 脳腦 覇霸 拝拜 廃廢 売賣 麦麥 発發 髪髮 抜拔 晩晚 蛮蠻 秘祕 "
    "浜濱 払拂 仏佛 併倂 並竝 辺邊 変變 弁辯 歩步 宝寶 豊豐 没沒 翻飜 毎每 万萬 満滿 黙默 弥彌 "
    "訳譯 薬藥 与與 予豫 余餘 誉譽 揺搖 様樣 謡謠 来來 頼賴 乱亂 覧覽 竜龍 両兩 猟獵 緑綠 涙淚 "
    "塁壘 礼禮 励勵 戻戾 霊靈 齢齡 暦曆 歴歷 恋戀 錬鍊 炉爐 労勞 郎郞 楼樓 録錄 湾灣 内內 清淸 "
    "青靑 教敎 説說 絶絕 戸戶 呉吳 産產 彦彥"
)
_LOOK_ALIKES = (
    "カ力 ロ口 エ工 タ夕 ト卜 ハ八 ニ二 ー一 オ才 チ千 ミ三 ヒ匕 へヘ べベ ぺペ りリ 未末 土士 "
    "日曰 人入 大犬 干于 己已 刀刃 王玉 木本 目自 白百 貝見 鳥烏 問間 名各 午牛 天夭 右石 矢失 "
    "休体 微徴 aа cс eе oо pр xх yу AА BВ CС EЕ HН KК MМ OО PР "
    "TТ XХ"
)
_MISREADINGS = (
    "バパ ビピ ブプ ベペ ボポ ばぱ びぴ ぶぷ べぺ ぼぽ ッツ ァア ィイ ェエ ォオ ャヤ ュユ ョヨ "
    "っつ ゃや ゅゆ ょよ ソン ジヅ クケ ワウ コユ ぬめ るろ はほ わね"
)
# The vowels ㅏㅐ, ㅓㅔ, ㅗㅛ and ㅜㅠ differ by a stroke. Syllables are numbered by their letters.
_NEAR_SYLLABLES = " ".join(
    "".join(chr(0xAC00 + 588 * initial + 28 * vowel + final) for vowel in vowels)
    for initial in range(19)
    for vowels in ((0, 1), (4, 5), (8, 12), (13, 17))
    for final in range(28)
)

Alteration = Callable[[str], str]


def _all_of(table: dict[str, str]) -> Alteration:
    translation = str.maketrans(table)
    return lambda text: text.translate(translation)


def _some_of(pairs: str, share: float) -> Alteration:
    """Swap this share of the characters that are in a pair, and at least one."""
    other = {pair[side]: pair[1 - side] for pair in pairs.split() for side in (0, 1)}

    def alter(text: str) -> str:
        rng, places = random.Random(text), [i for i, one in enumerate(text) if one in other]
        swapped = set(rng.sample(places, max(min(1, len(places)), round(share * len(places)))))
        return "".join(other[one] if i in swapped else one for i, one in enumerate(text))

    return alter


ALTERATIONS: dict[str, Alteration] = {
    "old kanji": _all_of({pair[0]: pair[1] for pair in _OLD_KANJI.split()}),
    "simplified Chinese": _all_of(dict(zip(traditional_charmap, simplified_charmap, strict=True))),
    "spaces": " ".join,
    "look-alikes": _some_of(_LOOK_ALIKES, 0.5),
    "misread kana": _some_of(_MISREADINGS, 0.5),
    "misread Hangul": _some_of(_NEAR_SYLLABLES, 0.2),
}


def accuracy_when_altered(model: Model, baseline: Model | None, rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each kind of alteration that touches enough of the corpus's `rows`."""
    examples = Examples.of(rows, model.labels)
    examples = (examples.windows() if model.long_documents else examples).sample(_MOST_TEXTS)
    models = {"": model} | ({"baseline_": baseline} if baseline else {})
    texts = examples.texts.strings()
    altered = {kind: list(map(alter, texts)) for kind, alter in ALTERATIONS.items()}
    return accuracy_on(altered, examples, models)


def accuracy_on(
    altered: dict[str, list[str]], examples: Examples, models: dict[str, Model]
) -> pd.DataFrame:
    """Each model's accuracy before and after, over the texts that a kind of alteration changes."""
    texts, records = np.array(examples.texts.strings(), dtype=object), []
    clean = {prefix: Evaluation.of(model, examples) for prefix, model in models.items()}
    for kind, own in altered.items():
        touched = np.flatnonzero(texts != np.array(own, dtype=object))
        if len(touched) >= _FEWEST_TEXTS:
            changed = replace(examples[touched], texts=normalised_spans([own[i] for i in touched]))
            records.append([kind, len(touched)])
            for prefix, model in models.items():
                records[-1] += (
                    clean[prefix][touched].accuracy,
                    Evaluation.of(model, changed).accuracy,
                )
    scores = [f"{prefix}{name}" for prefix in models for name in ("clean", "altered")]
    return pd.DataFrame(records, columns=["alteration", "texts", *scores])

"""The stand-in's answers about actors, by the name of the reply that is asked for."""

import re
from collections import Counter

NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+(?: [A-Z]\w+)*|^(?!The )[A-Z]\w+(?: [A-Z]\w+)+")
CHINESE_NAME = re.compile(r"[\u4e00-\u9fff]{2,4}(?:公司|集团|政府|委员会|局)")
MONTH = re.compile(r"(Jan|Febr)uary|March|April|May|Ju(ne|ly)|August|(Sept|Nov|Dec)ember|October")


def cast(prompt):
    """The speakers, and then the capitalised names that come up most."""
    most = int(re.search(r"List at most (\d+)", prompt.text)[1])
    labels = re.findall(r"^\[\d+\] \((.*?), (?:[\d-]{10}|undated)\) ", prompt.text, re.M)
    speakers = Counter(label for label in labels if label != "no speaker")
    texts = [text for _, text in prompt.items]
    named = Counter(n for text in texts for n in NAME.findall(text) + CHINESE_NAME.findall(text))
    names = [name for name, _ in speakers.most_common() + named.most_common()]
    names = [name for name in dict.fromkeys(names) if not MONTH.fullmatch(name)]
    whole = [name for name in names if not any(other.endswith(f" {name}") for other in speakers)]
    return {
        "actors": [
            {
                "name": name,
                "aliases": name.split()[-1:] if name in speakers else [],
                "kind": "person" if name in speakers else "organization",
                "role": ["decider", "party", "influencer"][min(rank // 2, 2)],
                "passages": [int(n) for n, text in prompt.items if name in text][:3],
            }
            for rank, name in enumerate(whole[:most])
        ]
    }


def profile(prompt):
    dimensions = re.findall(r"^([a-z_]+): ", prompt.text, re.M)
    profiles = []
    for actor, listed in re.findall(r"^Actor (\d+): .* \(quotes (.*)\)$", prompt.text, re.M):
        quotes = [int(number) for number in listed.split(", ")]
        chosen = prompt.chance.sample(dimensions, min(len(dimensions), len(quotes)))
        placed = dict(zip(chosen, quotes, strict=False))
        profiles.append({"actor": int(actor), "position": quotes[:1], "dimensions": placed})
    return {"profiles": profiles, "relationships": []}


WRITERS = {"Cast": cast, "Profile": profile}

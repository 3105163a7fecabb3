"""The stand-in's answers for the knowledge graph: its ontology and its facts."""

import re


def design(prompt):
    ends = {"sources": ["Person", "Organization"], "targets": ["Organization", "subject matter"]}
    return {
        "entity_types": [{"name": "subject matter", "description": "What is at stake."}],
        "relation_types": [{"name": "speaks of", "description": "It names the other."} | ends],
    }


def extraction(prompt):
    named = {n: re.findall(r"(?<=[a-z,] )[A-Z]\w+(?: [A-Z]\w+)*", text) for n, text in prompt.items}
    return {
        "facts": [
            {
                "passage": int(number),
                "source": {"name": names[0], "type": "Organization"},
                "relation": "SPEAKS_OF",
                "target": {"name": names[-1], "type": "SubjectMatter"},
            }
            for number, names in named.items()
            if len(names) > 1
        ]
    }


WRITERS = {"Design": design, "Extraction": extraction}

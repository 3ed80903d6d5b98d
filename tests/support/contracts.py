"""The official schemas of ODCS and OSI, and YAML as their tools read it."""

import functools
import json

import jsonschema
import yaml

from . import outside


class Loader(yaml.CSafeLoader):
    """Dates stay text, as a JSON Schema validator expects."""


Loader.add_constructor("tag:yaml.org,2002:timestamp", Loader.construct_scalar)


def load(text):
    return yaml.load(text, Loader)


@functools.cache
def _validator(name):
    schema = json.loads((outside.folder("COREMODELS_METASCHEMAS") / f"{name}.schema.json").read_text())
    return jsonschema.validators.validator_for(schema)(schema)


def check_osi(document):
    """The schema's rules, and those that OSI's own validator adds."""
    _validator("osi--0.1.1" if document["version"] == "0.1.1" else "osi--0.2.0.dev0-wrapped").validate(document)
    for model in document["semantic_model"]:
        links = model.get("relationships", [])
        for named in (model["datasets"], links, *(dataset.get("fields", []) for dataset in model["datasets"])):
            assert len({part["name"] for part in named}) == len(named)
        assert {link[end] for link in links for end in ("from", "to")} <= {dataset["name"] for dataset in model["datasets"]}

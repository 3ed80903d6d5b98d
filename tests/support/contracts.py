"""The official schemas of ODCS and OSI, and YAML as their tools read it."""

import json
import os
import subprocess

import yaml

from . import outside


class Loader(yaml.CSafeLoader):
    """Dates stay text, as a JSON Schema validator expects."""


Loader.add_constructor("tag:yaml.org,2002:timestamp", Loader.construct_scalar)


def load(text):
    return yaml.load(text, Loader)


_AJV = """
const fs = require("fs"), compiled = {};
const faults = JSON.parse(fs.readFileSync(0, "utf8")).flatMap(([file, document], at) => {
  const schema = JSON.parse(fs.readFileSync(file, "utf8"));
  const Ajv = require(schema.$schema.includes("2020-12") ? "ajv/dist/2020" : "ajv/dist/2019");
  compiled[file] ??= new Ajv({ strict: false, validateFormats: false, validateSchema: false, logger: false }).compile(schema);
  return compiled[file](document) ? [] : [[at, compiled[file].errors[0]]];
});
console.log(JSON.stringify(faults));
"""
_SCHEMAS = {"v3.1.0": "odcs--v3.1.0", "v3.2.0": "odcs--v3.2.0-draft", "0.1.1": "osi--0.1.1", "0.2.0.dev0": "osi--0.2.0.dev0-wrapped"}


def faults_of(documents):
    """The position and the first fault of each document that the official schema of its version refuses."""
    folder = outside.folder("COREMODELS_METASCHEMAS")
    cases = [(f"{folder}/{_SCHEMAS[document.get('apiVersion', document['version'])]}.schema.json", document) for document in documents]
    environment = os.environ | {"NODE_PATH": str(outside.folder("COREMODELS_NODE_MODULES"))}
    return json.loads(subprocess.run(["node", "-e", _AJV], input=json.dumps(cases), env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout)


def by_name(entries):
    return {entry["name"]: entry for entry in entries}

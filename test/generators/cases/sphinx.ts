import { type Case, lines } from "./case.ts";

export const SPHINX: Case[] = [
  {
    name: "reStructuredText",
    generator: "Sphinx",
    target: "docs",
    files: {
      "docs/conf.py": 'project = "T"\nexclude_patterns = [\n    "old/*",\n]\nhtml_static_path = ["_static"]\n',
      "CHANGES.rst": ".. _shared:\n\nShared\n------\n\n.. _far: guide/moor.html\n",
      "docs/_static/map.txt": "map",
      "docs/old/plan.rst": "Plan\n====\n",
      "docs/guide/moor.rst": lines(
        ...[".. _Mooring Lines:", "=====\n2. Café & ``lines``\n=====".replaceAll("=====", "=".repeat(20))],
        ".. glossary::\n\n   Berth\n      A place.",
        ":doc:`live 20 <../index>` :doc:`live 21 </index>` :doc:`dead 20 <index>`",
      ),
      "docs/index.rst": lines(
        "Home\n====",
        ".. toctree::\n   :maxdepth: 1\n\n   live 1 <guide/moor>\n   dead 1 <gone>",
        ".. include:: ../CHANGES.rst",
        ":ref:`live 2 <mooring lines>` :ref:`live 3 <shared>` :term:`live 4 <berth>` `live 5 <guide/moor.html#cafe-lines>`_\n:download:`live 6 <_static/map.txt>` `live 7`_ `live 8 <_static/map.txt>`__ :ref:`live 9 <genindex>` far_",
        ".. _live 7: guide/moor.html#mooring-lines",
        ":ref:`dead 2 <gone>` :term:`dead 3 <gone>` :doc:`dead 4 <old/plan>` `dead 5 <guide/moor.rst>`_ :download:`dead 6 <gone.txt>`\n`dead 7`_ ``:doc:`sample```",
        ".. note:: A note with\n   :doc:`dead 8 <gone>`.\n\n   - An item::\n\n        :doc:`sample`\n\n     :doc:`dead 9 <gone>`",
        ".. code-block:: rst\n\n   :doc:`sample`",
        ".. A comment with :doc:`sample`\n   and :doc:`sample`",
      ),
    },
  },
  {
    name: "MyST",
    generator: "Sphinx",
    target: "docs",
    files: {
      "docs/conf.py":
        'extensions = ["myst_parser"]\nmyst_heading_anchors = 2\nmyst_enable_extensions = ["colon_fence"]\n',
      "docs/moor.md": "(lines)=\n# Moor\n\n## Tides & winds\n",
      "docs/reef.rst": ".. _reefing:\n\nReef\n====\n",
      "docs/index.md": lines(
        "# Home",
        "```{toctree}\n:hidden:\n\nmoor\nreef\n```",
        "[live 1](moor.md#tides--winds) [live 2](#lines) [live 3](reef.rst) [live 4](reefing) [live 5](moor) {ref}`live 6 <lines>`",
        "{doc}`live 7 <reef>` {doc}`dead 1 <gone>` [dead 2](gone.md) [dead 3](moor.md#gone) [dead 4](moor.html) {ref}`dead 5 <gone>`",
        "````{note}\n[dead 6](gone.md)\n\n```md\n[sample](gone.md)\n```\n````",
        ":::{tip}\n[dead 7](gone.md)\n:::",
        "```{eval-rst}\n:doc:`dead 8 <gone>`\n```",
        "````\n```{toctree}\nsample\n```\n````",
        "% [sample](gone.md)",
      ),
    },
  },
];

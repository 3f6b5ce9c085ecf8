"""Studies of what patterns are and what they become. Each module loads only when one of its names is used.

- ``classifying`` says what one object is (a ``classification``), from its ``periods`` or its ``growth``.
- ``settling`` follows ``lives`` until they are ``ash``, whose ships' ``courses`` never meet. ``separation``
  then cuts that into objects, on the plane or on a ``torus``.
- ``search`` does the same for many ``soups``, and ``copies`` finds one pattern in another.
- ``history``, ``shapes`` and ``encounters`` hold the smaller studies. An ``allowance`` bounds any of them.
"""

"""Use as producer.send(topic, key=key, value=value, partition=partition_for(key, count))."""

from itertools import count, cycle

from kafka.partitioner.default import murmur2

# Each row is (partitions, keys). A key with several partitions takes turns, and loses its order.
# All other keys are hashed over POOL, or over all partitions if it is empty.
# Null keys take the pool's partitions in turn or, with SPREADS_NULLS, all.
POOL = []
SPREADS_NULLS = False
ROWS = []

_turns = {key: turn for partitions, keys in ROWS for turn in [cycle(partitions)] for key in keys}
_keyless = count()


def partition_for(key: bytes | None, partition_count: int) -> int:
    if key in _turns:
        return next(_turns[key])
    number = next(_keyless) if key is None else murmur2(key) & 0x7FFFFFFF
    pool = range(partition_count) if not POOL or (key is None and SPREADS_NULLS) else POOL
    return pool[number % len(pool)]

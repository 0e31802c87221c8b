"""Sends each key in keys.txt through the exported partitioner, with the number of its line as the value."""

from pathlib import Path

from category_partitioner import partition_for

from kafka import KafkaProducer

topic = Path.cwd().name
producer = KafkaProducer(bootstrap_servers="localhost:9092")
count = len(producer.partitions_for(topic))
for number, line in enumerate(Path("keys.txt").read_text().splitlines()):
    key = None if line == "null" else bytes.fromhex(line)
    producer.send(topic, key=key, value=bytes([number]), partition=partition_for(key, count)).get()
producer.close()

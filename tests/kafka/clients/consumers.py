"""librdkafka and kafka-python consumers for Clients.java, which describes the orders on stdin."""

import json
import sys
import threading

import confluent_kafka
from kafka.consumer import KafkaConsumer
from kafka.coordinator.assignors.cooperative_sticky import CooperativeStickyAssignor
from kafka.coordinator.assignors.range import RangePartitionAssignor
from kafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from kafka.coordinator.assignors.sticky.sticky_assignor import StickyPartitionAssignor

ASSIGNORS = [RangePartitionAssignor, RoundRobinPartitionAssignor, StickyPartitionAssignor, CooperativeStickyAssignor]
BROKER, CLIENT = sys.argv[1:]


def consume(order, leaving):
    settings = {"bootstrap.servers": BROKER, "group.id": order["group"], "client.id": order["name"]}
    if order["instance"]:
        settings["group.instance.id"] = order["instance"]
    if order["assignor"]:
        settings |= {"partition.assignment.strategy": order["assignor"], "heartbeat.interval.ms": 400}
    if CLIENT == "librdkafka":
        consumer, wait = confluent_kafka.Consumer(settings), 0.2
    else:
        if order["assignor"]:
            settings["partition.assignment.strategy"] = [each for each in ASSIGNORS if each.name == order["assignor"]]
        consumer, wait = KafkaConsumer(**{name.replace(".", "_"): value for name, value in settings.items()}), 200
    consumer.subscribe(order["topics"])
    try:
        while not leaving.is_set():
            consumer.poll(wait)
    finally:
        consumer.close()


def main():
    leaving = {}
    for order in map(json.loads, sys.stdin):
        event = leaving.setdefault((order["group"], order["name"]), threading.Event())
        if order["order"] == "leave":
            event.set()
        else:
            threading.Thread(target=consume, args=(order, event), daemon=True).start()


main()

// KafkaJS consumers for Clients.java, which describes the orders on stdin.
import { createInterface } from 'node:readline';
import { Kafka, logLevel } from 'kafkajs';

const consumers = new Map();

for await (const line of createInterface({ input: process.stdin })) {
  const { order, group, name, assignor, topics } = JSON.parse(line);
  if (order === 'leave') {
    consumers.get(group + name).disconnect();
    continue;
  }
  const kafka = new Kafka({ clientId: name, brokers: [process.argv[2]], logLevel: logLevel.NOTHING });
  const consumer = kafka.consumer({
    groupId: group,
    ...(assignor && { heartbeatInterval: 400, maxWaitTimeInMs: 500 }),
  });
  consumers.set(group + name, consumer);
  await consumer.connect();
  await consumer.subscribe({ topics });
  consumer.run({ eachMessage: async () => {} });
}
process.exit();

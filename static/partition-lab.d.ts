// Types of `window.partitionLab`. A call that is given bad input throws, or rejects with, an Error naming the cause.

declare namespace PartitionLab {
  type Client =
    | 'java'
    | 'librdkafka'
    | 'librdkafka-murmur2'
    | 'librdkafka-fnv1a'
    | 'kafka-python'
    | 'kafkajs'
    | 'kafkajs-legacy'
    | 'sarama'
    | 'sarama-reference'
    | 'kafka-go'
    | 'kafka-go-hash'
    | 'franz-go'
    | 'ruby-kafka'
    | 'murmur2-unsigned';
  type ConsumerClient = 'java' | 'librdkafka' | 'kafkajs' | 'kafka-python' | 'sarama' | 'franz-go' | 'kafka-go';
  /** Avro's carry their schema id, as in `avro-string:21`. */
  type Serializer =
    'string' | 'int' | 'long' | 'uuid' | 'hex' | 'json' | 'json-ascii' | `avro-${'string' | 'long'}:${number}`;
  type Key = string | number | bigint | null;
  type Assignor = 'range' | 'roundrobin' | 'sticky' | 'cooperative-sticky' | 'uniform' | 'server-range' | 'share';
  /** Partition numbers by topic. */
  type Partitions = Record<string, number[]>;

  interface Routing {
    /** Default `java`. */
    client?: Client;
    /** Default `string`. */
    serializer?: Serializer;
    partitions: number;
  }

  interface Member {
    id: string;
    instance_id?: string;
    topics: string[];
    owned?: Partitions;
  }

  /** The format of scenario files, which docs/scenarios.md describes. */
  interface Scenario {
    version: number;
    seed?: number;
    brokers?: number;
    config?: Record<string, string | number | boolean>;
    topics?: Record<string, unknown>[];
    producers?: Record<string, unknown>[];
    groups?: Record<string, unknown>[];
    commands?: [ms: number, command: { do: string; [field: string]: unknown }][];
    atMs?: number;
    importedKeys?: boolean;
  }

  interface Stats {
    timeMs: number;
    /** Records being drawn in flight. */
    inFlight: number;
    sent: number;
    acked: number;
    failed: number;
    consumed: number;
  }

  interface Second {
    sent: number;
    ackedByBroker: number[];
    failed: number;
    consumed: number;
    /** Bytes free at the end of the second, over all producers. */
    bufferFree: number;
  }

  /** Answers about a key file, which docs/key-files.md describes. Columns are counted from 1, and 0 is none. */
  interface Layout {
    format?: 'lines' | 'table' | 'console' | 'json' | 'sql' | 'uniq-c' | 'labelled';
    separator?: string;
    skip?: number;
    heading?: boolean;
    keyColumn?: number;
    countColumn?: number;
    partitionColumn?: number;
    nulls?: Record<string, boolean>;
    quirks?: Partial<
      Record<
        | 'multiline'
        | 'look-alike'
        | 'separator-in-key'
        | 'quotes'
        | 'trim'
        | 'totals'
        | 'empty-lines'
        | 'chatter'
        | 'partial',
        boolean
      >
    >;
  }

  interface KeySummary {
    records: number;
    distinct: number;
    nullKeys: number;
    perPartition: number[];
  }

  /** What is unknown is `null`. */
  interface Description {
    groups: {
      group: string | null;
      members: Record<string, Partitions | null>;
      partitions: {
        topic: string;
        partition: number;
        committed: number | null;
        end: number | null;
        lag: number | null;
        owner: string | null;
      }[];
      state: string | null;
      assignor: string | null;
      memberCount: number | null;
      isRebalancing: boolean;
      /** Static members' instance ids, by member id. */
      instances: Record<string, string>;
    }[];
    /** By partition. */
    topics: Record<string, ({ leader: number | null; replicas: number[]; isr: number[] } | null)[]>;
  }

  interface Api {
    readDescribe(text: string): Description;
    /** `null` where the client does not hash this key. */
    partition(input: Routing & { key: Key }): number | null;
    /** Each client and serializer that explains every record. */
    whichClient(input: {
      partitions: number;
      records: { key: Key; partition: number }[];
    }): { client: Client; serializer: Serializer }[];
    assign(input: {
      /** Default `java`. The first member is the leader. */
      client?: ConsumerClient;
      /** Default: the client's own. */
      assignor?: Assignor;
      topics: Record<string, number>;
      members: Member[];
    }): Record<string, Partitions>;
    load(scenario: Scenario | string): Promise<null>;
    scenario(): Scenario;
    stats(): Stats;
    simulate(scenario: Scenario | string, seconds: number): Promise<Second[]>;
    analyzeKeys(file: Blob, options: Routing & { encoding?: string; layout?: Layout }): Promise<KeySummary>;
  }
}

interface Window {
  /** Exists once the page is ready. */
  partitionLab?: PartitionLab.Api;
}

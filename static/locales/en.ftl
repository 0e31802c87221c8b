# Text between backticks is code. ⟨shown|id⟩ is a term, which the message term-id defines.

## The page

views = Views
view-playground = Playground
view-lessons = Lessons
view-compare = Compare
view-keys = Your keys
view-diagnose = Diagnose
view-group = Your group
examples = Examples
share = Share
present = Present
stop-presenting = Stop presenting
shortcuts = Shortcuts
open-full = Open in a full window
notices = Notices
dismiss = Dismiss
cancel = Cancel
cancelled = Cancelled.
replaying = Replaying { $at } of { $target }
apply = Apply
add = Add { $what }
open = Open
open-what = Open { $what } in the Playground
copy = Copy
copy-what = Copy { $what }
copied = Copied to the clipboard.
all = all
none = none
nobody = nobody
seconds = { $seconds } s
null-key = no key
opening = Opening…
try-again = Try again
close = Close
nothing = nothing
milliseconds = { $ms } ms
per-second = { $rate }/s
and-more = and { $count } more
more-rows = and { $count } more { $count ->
        [one] row
       *[other] rows
    }
more-partitions = and { $count } more { $count ->
        [one] partition
       *[other] partitions
    }
more-consumers = and { $count } more { $count ->
        [one] consumer
       *[other] consumers
    }
unapplied = Not applied yet.
discard = Discard
differs = differs
welcome-overview = ⟨Kafka|kafka⟩ splits a stream into ⟨partitions|partition⟩: many readers share the work, and each ⟨key|key⟩ stays in order.
welcome-producer = Records wait in batches, one queue for each ⟨partition|partition⟩. All the queues share one buffer.
welcome-replicas = Several brokers keep copies of a ⟨partition|partition⟩. One leads, and the others follow its log.
welcome-group = A coordinator and the members agree on who reads each ⟨partition|partition⟩. Time runs to the right.
start-here = New to Kafka? Start here
term-kafka = A system that keeps streams of records, which some programs write and others read.
term-partition = One of a topic's logs. Each numbered lane on the stage is one.
term-key = A label on a record, such as a user's name. It decides the partition, and it is the bold word on a chip.
term-watermark = The offset up to which every in-sync replica has the log. It is the dashed line.
term-isr = The replicas that keep up with the leader. One of them takes over if it fails.
glossary-kafka = Kafka
glossary-record = Record
term-record = One thing that happened, such as a payment. It has a key, a value and a time. Each chip on the stage is one.
glossary-key = Key
glossary-timestamp = Timestamp
term-timestamp = The time on a record. It comes from the producer's clock or the broker's.
glossary-producer = Producer
term-producer = A program that writes records. It is the card where the rails begin.
glossary-serializer = Serializer
term-serializer = The part of a producer that turns a key into bytes. It is the bytes that are hashed.
glossary-partitioner = Partitioner
term-partitioner = The part of a producer that chooses each record's partition. Its card shows its working.
glossary-hash = Hash
term-hash = A large number worked out from a key, always the same for the same key. Its remainder picks the partition.
glossary-batch = Batch
term-batch = Records for one partition that a producer collects and sends together.
glossary-buffer = Buffer
term-buffer = The producer's memory for batches that no broker has confirmed yet. All partitions share it.
glossary-acks = Acknowledgement
term-acks = The broker's answer that a record is stored. `acks` says how many copies it waits for first.
glossary-metadata = Metadata
term-metadata = A client's list of topics, partitions and leaders. It is refreshed only now and then.
glossary-topic = Topic
term-topic = A named stream of records, such as `orders`. Its name stands above its partitions.
glossary-partition = Partition
glossary-offset = Offset
term-offset = A record's number in its partition, counted from 0.
glossary-skew = Skew
term-skew = Uneven load: the busiest partition's records, divided by the mean.
glossary-broker = Broker
term-broker = One of Kafka's servers. It stores partitions, and answers producers and consumers.
glossary-replica = Replica
term-replica = One broker's copy of a partition.
glossary-leader = Leader
term-leader = The replica that takes a partition's new records. The others copy from it.
glossary-isr = In-sync replicas (ISR)
glossary-watermark = High watermark
glossary-controller = Controller
term-controller = The part of Kafka that watches the brokers, and elects a new leader when one fails.
glossary-consumer = Consumer
term-consumer = A program that reads records. Each has a card with a letter, which its partitions repeat.
glossary-poll = Poll
term-poll = A consumer's call for its next records. Only there does it take part in a rebalance.
glossary-commit = Commit
term-commit = The place in a partition that a group has saved as done. A new owner starts there. It is the amber marker.
glossary-lag = Lag
term-lag = How many records a group is behind the end of the log.
glossary-group = Consumer group
term-group = Consumers that share a topic's partitions, so that each record goes to one of them.
glossary-coordinator = Coordinator
term-coordinator = The broker that keeps a group's list of members, and its commits.
glossary-heartbeat = Heartbeat
term-heartbeat = A consumer's regular sign of life to its coordinator.
glossary-assignor = Assignor
term-assignor = The rule that divides the partitions among a group's members.
glossary-rebalance = Rebalance
term-rebalance = Dividing the partitions again, after the members, their subscriptions or the topics have changed.
glossary-share-group = Share group
term-share-group = A group whose members lock single records instead of owning partitions, so several can work on one.

## Saving and sharing

open-file = Open a file
open-last = Reopen my last work
earlier-work = Earlier work
work = { $title } · { $count } { $count ->
        [1] action
       *[other] actions
    }
work-lesson = Lesson: { $title }
link = Link
copy-link = Copy link
save-file = Save as a file
save-picture = Save the stage as PNG
share-link = The link holds this whole run and the present moment. It replays the same anywhere, and nothing is uploaded.
share-lesson = The link opens this lesson at this step, with whatever you have done in it. Nothing is uploaded.
share-only-file = No link can be made, since this is too long or the page is an offline copy. Save it as a file and send that.
qr-code = QR code
qr-title = Scan to open this
qr-anyway = Show the code anyway
qr-too-long = This is too long for a QR code. Copy the link and send that.
share-making = Making the link…
share-offline = A link from this offline copy would be a path on your disk. Save the run as a file and send that.
share-too-long = This run is too long for a link. Save it as a file and send that.
share-imported = This run holds keys or names that you brought in. Anyone with the link or file can read them.

## The clock

clock = Clock
play = Play
pause = Pause
step = Next event
step-back = Step back
next-timer = Next timer
speed = Speed
times = { $speed }×
timeline = Timeline
undo = Undo
redo = Redo
paused = paused
forked = You changed the past, so some of what was to come is dropped. Undo brings it back.
resting = waiting for you
slowed = clock slowed
shortcut-play = Play or pause
shortcut-step = Next event
shortcut-back = Step back
shortcut-timer = Skip to the next timer
shortcut-faster = Faster
shortcut-slower = Slower
shortcut-send = Send the record again
shortcut-undo = Undo
shortcut-redo = Redo
shortcut-next = Next lesson step
shortcut-previous = Previous lesson step
shortcut-answer = Choose an answer
shortcut-present = Presenter mode
shortcut-lessons = Lessons
shortcut-code = QR code for the room
shortcut-help = This sheet
shortcut-close = Close, or stop presenting
shortcuts-hint = Single keys are off while you type in a field. Outside a lesson, Page Up and Page Down step the clock.

## Composing a record

key = Key
key-placeholder = type anything
no-key = No key
try-key = Send a sample key
value = Value
send = Send
preview = partition { $partition }
preview-stale = It knows of only { $known } so far.
preview-blocked = `send()` is blocked, so this record must wait.
preview-no-broker = No broker can be reached, so `send()` would block.
preview-buffer-full = The buffer is full, so `send()` would block.
empty-key = for the empty key
send-paused = Paused. Press play to send it on.
send-it = Send it
more = More
explicit-partition = Explicit partition (optional)
timestamp = Timestamp in ms (optional)
serializer = Serializer
schema-id = Schema id
serializer-name-string = string
serializer-name-int = int
serializer-name-long = long
serializer-name-uuid = uuid
serializer-name-hex = hex
serializer-name-json = JSON
serializer-name-json-ascii = JSON, as Python escapes it
serializer-name-avro-string = Avro string
serializer-name-avro-long = Avro int or long
need-producer = Add a producer in the overview first.
need-topic = Add a topic in the overview first.
producer = Producer
topic = Topic
partition = Partition
consumer = Consumer
group = Group
client = Client
partitioner = Partitioner
java-model = This client changes only the routing. Batching, retries and timeouts here are the Java producer's.
producer-settings = Producer settings
idempotence-off = Idempotence is off: it needs `acks=all` and retries.
client-java = Java
client-librdkafka = librdkafka (confluent-kafka)
client-librdkafka-murmur2 = librdkafka, murmur2_random
client-librdkafka-fnv1a = librdkafka, fnv1a_random
client-kafka-python = kafka-python, aiokafka
client-kafkajs = KafkaJS
client-kafkajs-legacy = KafkaJS before 2.0
client-sarama = Sarama (Go)
client-sarama-reference = Sarama, reference hash
client-kafka-go = kafka-go
client-kafka-go-hash = kafka-go, Hash balancer
client-franz-go = franz-go
client-ruby-kafka = ruby-kafka
client-murmur2-unsigned = murmur2, unsigned
partitioner-default = Java default
partitioner-default-2-4 = Java default of 2.4–3.2
partitioner-default-2-3 = Java default up to 2.3
partitioner-round-robin = Round robin
partitioner-round-robin-double-call = RoundRobin of 2.4–3.9.1 (faulty)
partitioner-random = Custom: random
partitioner-category = Custom: category table
basic-default = By key (Java default)
basic-round-robin = In turn (round robin)
category-table = Category table
edit-table = Edit the table
why-table = A listed key goes to its row's partitions. Every other key is hashed over the last row's.
table-off = This table is not in use. Apply switches it on.
row-keys = Keys of row { $row }
row-partitions = Partitions of row { $row }
pool-partitions = Partitions for all other keys
other-keys = All others, by hash
categories-hint = Separate with commas. Several partitions, such as 0-3, split a key.
spreads-nulls = Records without a key take all partitions in turn
working-hash = { $function } hash
working-hash-unsigned = { $function }, sign removed
working-modulo = remainder of ÷ { $partitions }
working-filled = { $bytes } of { $quota }
working-table = a table of { $count } { $count ->
        [one] row
       *[other] rows
    }
working-others = all others
working-explicit = the record names its own partition
working-sticky-bytes = stays on one partition for a batch's worth of bytes
working-sticky-franz = stays on one partition for 64 KiB
working-sticky-batch = stays on one partition until its batch leaves
working-sticky-time = stays on one partition for a few milliseconds
working-rotation = each partition in turn
working-blind-rotation = each partition in turn
working-round-robin = each partition in turn
working-double-call = in turn, but a new batch skips one
working-random = any partition, at random

## Traffic

traffic = Traffic
traffic-of = Traffic of { $producer }
why-traffic = The application calls `send()` by itself: steadily, or in one burst.
to-topic = To topic
another-topic = Another topic
key-source = Keys
source-users = N users, evenly
source-zipf = N users, Zipf
source-list = A list, in turn
source-cycle = N keys, in turn
source-none = No key
source-zodiac = The 12 zodiac signs
source-initials = Pinyin initials
source-surnames = Chinese surnames
source-song = Song dynasty (赵 is 30%)
source-weighted = My own weights
key-list = List, separated by commas
key-count = How many keys
weights = One key and its weight a line
surnames-approximate = Approximate. The order and the top three counts are the Ministry of Public Security's (2007); most other counts are estimated.
surnames-short = Surname counts are approximate.
value-bytes = Value bytes
rate = Records a second
start-traffic = Start
stop-traffic = Stop
burst-count = Records at once
burst = Burst

## The stage

stage = Stage
lenses = View of the stage
lens-overview = Overview
lens-producer = Inside the producer
lens-replicas = Replicas
lens-group = Inside the group
about-producer = Of producer
about-replicas = Of partition
about-group = Of group
look-inside = Look inside
colour = Colour
colour-key = by key
colour-owner = by owner
topic-detail = topic, { $count } { $count ->
        [one] partition
       *[other] partitions
    }
group-kind-consumer = consumer group
group-kind-share = share group
assigned-by = { $assignor } assignor
compare-load-legend = Load is the records a second that reach a member. Members that share a partition count as reading equal parts of it.
rates-missing = No rate is given for { $topics }, so no records arrive there.
chance-legend = The members start together. Their ids are partly random, so where the order of ids decides, your cluster may differ in who gets what and in how much moves.
assignors-explained = How each assignor decides
assignors-sideways = Scroll the table sideways for the other assignors.
assigned-by-library = { $library }'s { $assignor }
load-legend = bars: load
rebalancing = rebalancing
unowned = no owner:
subscribes = subscribes to
owns = owns
consumer-is = { $consumer } ({ $letter }): { $summary }
add-consumer-to = Add a consumer to { $group }
add-topic-to = Subscribe { $consumer } to another topic
drop-topic = Unsubscribe { $consumer } from { $topic }
tray-title = What it processed last, oldest first, of { $count } in all
trait-overtook = overtook
trait-late = late
trait-again = again
trait-skipped = skipped
legend-position = marks how far a group has read
legend-commit = its last commit
cursor = { $group } reads offset { $position } next.
cursor-ahead = { $group } reads offset { $position } next, but has committed only { $commit }. A crash would repeat the records between.
leader-is = leader { $health }
under-replicated = { $count } of { $replicas } in sync
grid-title = Lag by partition
grid-owners = Who owns each partition
grid-scale = Unread:
grid-letters = Letters are owners.
grid-healthy = { $count ->
        [0] { $group } has read everything.
       *[other] No partition has more than { $count } unread by { $group }.
    }
grid-lagging = { $count ->
        [one] 1 partition lags
       *[other] { $count } partitions lag
    } most: { $partitions }.
grid-one-owner = { $count ->
        [one] 1 partition lags most: { $partitions }. It belongs
       *[other] { $count } partitions lag most: { $partitions }. All belong
    } to { $letter }, { $consumer }.
grid-unread = Nobody in { $group } reads { $count } of its partitions.
grid-offline = { $count ->
        [one] 1 partition has
       *[other] { $count } partitions have
    } no working leader.
sent-count = { $count } sent
sending-rate = { $count } a second
acknowledged-count = { $count } acknowledged
blocked-memory = blocked: no buffer
blocked-metadata = blocked: no metadata
failed-count = { $count } failed
unread-count = { $count } unread
in-all = { $count } in all
lost-count = { $count } lost
twice-count = { $count } twice
done-count = { $count } done
repeats-count = { $count } { $count ->
        [1] record
       *[other] records
    } processed twice
skipped-count = { $count } skipped
reordered-count = { $count } out of order
idle-count = { $idle } of { $count } idle
no-coordinator = No coordinator
partition-count = { $count ->
        [one] 1 partition
       *[other] { $count } partitions
    }
broker = Broker { $broker }
brokers = Brokers
broker-is = Broker { $broker }: { $health }
fault-none = healthy
fault-hang = hung
fault-slow = { $ms } ms slow
fault-crash = crashed
fault-shutdown = shut down
fault-starting = starting
no-leader = No leader
by-broker = By broker
record-title = { $key } at offset { $offset }
skip-wait = { $what } Click to skip the wait.
timer = { $owner }: { $what }
timer-max-block-ms = the send gives up
timer-linger-ms = the batch leaves
timer-request-timeout-ms = the request times out
timer-delivery-timeout-ms = the oldest batch fails
timer-metadata-max-age-ms = notices the change
timer-broker-session-timeout-ms = the controller notices that it is gone
timer-broker-heartbeat-interval-ms = serves again
timer-leader-imbalance-check-interval-seconds = leads its partitions again
timer-unclean-leader-election-interval-ms = an unclean election
timer-replica-lag-time-max-ms = falls out of sync
timer-log-retention-check-interval-ms = old records are deleted
timer-group-initial-rebalance-delay-ms = the first assignment
timer-group-share-record-lock-duration-ms = a lock expires
timer-session-timeout-ms = a missing member is dropped
timer-group-consumer-session-timeout-ms = a missing member is dropped
timer-group-share-session-timeout-ms = a missing member is dropped
timer-max-poll-interval-ms = must poll by then
timer-rebalance-timeout = stops waiting for members
timer-commit-retries = stops trying to commit
timer-heartbeat-interval-ms = its next heartbeat
timer-group-consumer-heartbeat-interval-ms = its next heartbeat
timer-group-share-heartbeat-interval-ms = its next heartbeat
timer-fetch-max-wait-ms = its next fetch
timer-auto-commit-interval-ms = commits
timer-restart = starts again
timer-app-processing-ms = finishes its last poll
status-idle = idle
status-joining = joining
status-evicted = evicted
life-stalled = stalled
life-crashed = crashed
life-closed = closed
life-removed = removed
life-failed = threw an exception
wait-max-block-ms = `max.block.ms`: then the blocked `send()` gives up, and its record fails.
wait-linger-ms = `linger.ms`: the batch waits for more records before it leaves.
wait-request-timeout-ms = `request.timeout.ms`: then the producer closes the connection and queues its batches again.
wait-delivery-timeout-ms = `delivery.timeout.ms`: then the oldest batch fails and frees its memory.
wait-metadata-max-age-ms = `metadata.max.age.ms`: the client works from old metadata, and notices new partitions or topics only at its next refresh.
wait-broker-session-timeout-ms = `broker.session.timeout.ms`: then the controller notices that this broker is gone, and elects new leaders. Until then no new process can register in its place.
wait-broker-heartbeat-interval-ms = `broker.heartbeat.interval.ms`: it has registered and loads its logs. The controller unfences it at a heartbeat.
wait-leader-imbalance-check-interval-seconds = `leader.imbalance.check.interval.seconds`: a broker that is back gets its partitions again only at the controller's next check, or from the election tool.
wait-unclean-leader-election-interval-ms = `unclean.leader.election.interval.ms`: turning unclean elections on elects nobody until the controller's next check, or the election tool.
wait-replica-lag-time-max-ms = `replica.lag.time.max.ms`: a follower that has not caught up by then leaves the in-sync set.
wait-log-retention-check-interval-ms = `log.retention.check.interval.ms`: old segments are deleted only at the broker's next check.
wait-group-initial-rebalance-delay-ms = `group.initial.rebalance.delay.ms`: an empty group waits for more consumers before its first assignment.
wait-group-share-record-lock-duration-ms = `group.share.record.lock.duration.ms`: then unacknowledged records go to another consumer.
wait-session-timeout-ms = `session.timeout.ms`: the group keeps this member's partitions for it until then, and nobody reads them.
wait-group-consumer-session-timeout-ms = `group.consumer.session.timeout.ms`: the group keeps this member's partitions for it until then, and nobody reads them.
wait-group-share-session-timeout-ms = `group.share.session.timeout.ms`: the group counts it as a member until then, and leaves it its partitions.
wait-max-poll-interval-ms = `max.poll.interval.ms`: without a `poll()` by then, the consumer leaves the group.
wait-rebalance-timeout = `max.poll.interval.ms` is also the rebalance timeout: then the coordinator goes on without members that have not rejoined.
wait-commit-retries = `max.poll.interval.ms`: then it stops trying to commit, and rejoins.
wait-heartbeat-interval-ms = `heartbeat.interval.ms`: a member hears of a change only in the answer to its next heartbeat.
wait-group-consumer-heartbeat-interval-ms = `group.consumer.heartbeat.interval.ms`: a member and its coordinator tell each other of changes only at a heartbeat.
wait-group-share-heartbeat-interval-ms = `group.share.heartbeat.interval.ms`: a member gets its partitions only in the answer to a heartbeat.
wait-fetch-max-wait-ms = `fetch.max.wait.ms`: it gets what it has released only with its next fetch.
wait-auto-commit-interval-ms = `auto.commit.interval.ms`: then its positions are committed.
wait-restart = The process is restarting.
wait-app-processing-ms = `app.processing.ms`: the application is working through its last poll, and polls again only then.

## The close-ups

application = Your application
shared-buffer = Shared buffer
buffer-batches-free = { $free } of { $count } { $count ->
        [one] batch
       *[other] batches
    } free
buffer-bytes-free = { $free } free
batches-heading = Batches by partition, oldest at the right. Dashed ones have left.
requests-heading = Requests and answers
queue-empty = empty
queue-starved = empty: `send()` cannot reach it
queue-in-flight = its batches are in unanswered requests
queue-sticks = sticks here
queue-sticky = sticks here: { $bytes } of { $quota }
link-idle = idle
link-flowing = sent and answered
link-down = no connection
link-replicating = waits for a replica
link-nowhere = no leader to send to
link-unanswered = { $count } sent, none answered
link-rate = { $count }/s acknowledged
role-leader = leader
role-in-sync = follower, counted as in sync
role-out-of-sync = out of sync
copies = copies
replicas-read = at offset { $read } of { $count }
replicas-behind = { $count } behind
replicas-in-sync = ⟨In sync|isr⟩: { $brokers }
replicas-too-few = ⟨In sync|isr⟩: { $brokers }. That is under `min.insync.replicas` ({ $minimum }).
watermark-here = ⟨High watermark|watermark⟩: consumers read up to here
watermark-earlier = The ⟨high watermark|watermark⟩ is further left
cut-lost = { $count } acknowledged, and lost
cut-unacknowledged = { $count } cut off, never acknowledged
one-replica = This partition has no copy, so it is offline whenever its broker is.
see-failover = See one that has
coordinator = Coordinator
phase-empty = No members
phase-stable = Stable
phase-preparingrebalance = Preparing a rebalance
phase-completingrebalance = Completing the rebalance
phase-assigning = A new target is due
phase-reconciling = Reconciling
brief-empty = Empty
brief-stable = Stable
brief-preparingrebalance = Preparing
brief-completingrebalance = Completing
brief-assigning = Assigning
brief-reconciling = Reconciling
phase-generation = Stable, generation { $epoch }
phase-epoch = Stable, epoch { $epoch }
phase-awaiting = { $phase }: waiting for { $who }
phase-waiting = Waiting for { $who }
phase-gathering = Waiting for more members to arrive
doing-reading = reading { $partitions }
doing-sharing = may take from partition { $partitions }, and { $count ->
        [0] holds no record now
       *[other] holds { $count } now
    }
doing-sharing-brief = { $count ->
        [0] holds none now
       *[other] holds { $count } now
    }
doing-reading-in-full = reading { $count ->
        [one] partition
       *[other] partitions
    } { $partitions }
doing-nothing = no partition
doing-outside = outside the group
doing-busy = busy with its last poll
doing-busy-brief = busy
doing-rejoined = rejoined; still reading { $partitions }
doing-gave-up = gave up { $partitions }; waiting
doing-joined = joined; waiting
doing-waiting = waiting
doing-assigning = assigns
doing-evicted = out of the group, and does not know yet
signal-join = JoinGroup
signal-joined = all have joined
signal-sync = SyncGroup
signal-synced = SyncGroup: the new owners
signal-leave = LeaveGroup
signal-rejoin = Heartbeat: rejoin!
signal-hello = Heartbeat: I join
signal-goodbye = Heartbeat: I leave
signal-assignment = Heartbeat: your partitions
signal-released = Heartbeat: I let go
legend-heartbeat = a heartbeat
widened = { $duration }, widened
who-reads = Who reads each partition
who-locks = Locks now, by offset
lock-behind = done
lock-held = locked by { $letter } for { $left }, delivery { $deliveries }
lock-held-brief = locked by { $letter }
lock-released = free again
lock-accepted = done
lock-archived = given up
lock-new = not handed out
style-eager = eager protocol
style-cooperative = cooperative protocol
style-mixed = some members eager, some cooperative
style-kip-848 = KIP-848 protocol
style-share = share group

## Why? for records

why = Why?
explanation = Explanation
journal = What happened
journal-empty = Nothing yet. Records that you type, rebalances and faults are told here.
journal-earlier = { $count } earlier { $count ->
        [one] event is
       *[other] events are
    } left out. Rewind to see { $count ->
        [one] it
       *[other] them
    }.
next-record = The next record
no-bytes = (none)
step-bytes = { $count ->
        [one] 1 byte
       *[other] { $count } bytes
    } as { $serializer }
step-hash = { $function } hash
step-mask = Clear the sign bit
step-abs = Absolute value
step-unsigned = Read as unsigned
step-modulo = Modulo { $count } { $count ->
        [one] partition
       *[other] partitions
    }
result-partition = Partition { $partition }
route-hash = The same key gives the same partition, as long as the count stays the same.
route-explicit = The record names its partition. That beats every partitioner and the key.
route-listed = The category table lists this key. A custom partitioner beats the key's hash.
route-split = The category table splits this key: its records take its partitions in turn, and lose their order.
route-pooled = The category table does not list this key, so it goes to the pool, by its hash modulo the pool's size. Records without a key take turns.
route-no-balancer = A kafka-go `Writer` without a `Balancer` ignores the key.
route-json-null = A JSON library writes a null key as the four bytes `null`, which are hashed like any key. Spring's and Confluent's JSON serializers leave it null.
route-key-ignored = The key is stored, but this partitioner does not look at it.
route-empty-as-null = librdkafka's default treats the empty key as no key.
route-empty-key = The empty string is a key like any other. Tick “No key” to send none at all.
route-out-of-range = The producer knows of only { $count } { $count ->
        [one] partition
       *[other] partitions
    }. `send()` will block for `max.block.ms` ({ $ms } ms) waiting for more, then fail.
holder = { $count ->
        [0] { $consumer } holds it for { $group }.
       *[other] { $consumer } is one of several that hold it for { $group }.
    }
route-stale = The topic has { $count } partitions, but this producer still knows of { $known }. Skip its `metadata.max.age.ms` wait to see the change.
route-sticky-bytes = This partition has taken { $bytes } of { $size } bytes so far.
spread-sticky-bytes = Nothing is hashed. The producer sticks to one random partition until it has taken `batch.size` bytes, then draws again, favouring short queues.
spread-sticky-batch = Nothing is hashed. The producer sticks to one partition until its batch is full or sent, then moves to a different one at random.
spread-sticky-time = Nothing is hashed. librdkafka keeps one random partition for `sticky.partitioning.linger.ms`, then draws again.
spread-sticky-franz = Nothing is hashed. franz-go sticks to one partition for 64 KiB, then draws again, favouring short queues.
spread-rotation = Nothing is hashed. Records take the partitions that have a leader in turn.
spread-blind-rotation = Nothing is hashed. Records take all partitions in turn, even one without a leader.
spread-round-robin = Each partition gets one record per cycle. A real producer's order within the cycle may differ.
spread-double-call = KAFKA-9965: when a record opens a batch, the producer asks the partitioner twice and discards the first answer. With an even count, half the partitions starve.
spread-random = Nothing is hashed. Each record goes to a random partition that has a leader.
last-send = Last outcome: { $outcome }
offset = Offset
key-size = Key bytes
value-size = Value bytes
generated-value = (generated)
record-gone = The lab no longer remembers this record in detail. Rewind to see it.
record-uncommitted = It is above the high watermark ({ $watermark }): not every in-sync replica has it, so consumers cannot see it yet.
outcome-acknowledged = Acknowledged after { $ms } ms, with `acks={ $acks }`.
outcome-unconfirmed = With `acks=0` the producer expects no answer, so it never learns the offset or the broker's timestamp.
fate-read = { $group } has processed it. It stays in the log.
fate-unread = { $group } has not processed it yet.
fate-twice = { $group } processed it more than once: a consumer went back to the committed offset, or to a seek.
fate-skipped = { $group } has gone past it without processing it.
fate-settled = { $group } has settled it.
fate-locked = { $group }: it is locked for { $consumer }, in delivery { $deliveries }.
fate-released = { $group }: it is free again after { $deliveries } { $deliveries ->
        [one] delivery
       *[other] deliveries
    }, and goes to the next consumer that asks.
fate-archived = { $group } has given it up after { $deliveries } { $deliveries ->
        [one] delivery
       *[other] deliveries
    }.
failure-buffer-exhausted = BufferExhaustedException: no buffer memory came free within `max.block.ms` ({ $ms } ms).
failure-no-such-partition = TimeoutException: partition { $partition } was still not among the topic's { $partitions } after `max.block.ms` ({ $ms } ms).
failure-no-broker = TimeoutException: no broker gave the topic's metadata within `max.block.ms` ({ $ms } ms).
failure-delivery-timeout = TimeoutException: the batch was not acknowledged within `delivery.timeout.ms` ({ $ms } ms). It may still have been written.
failure-too-large = RecordTooLargeException: { $bytes } bytes is more than `max.request.size` or `buffer.memory` allows ({ $limit }).
failure-request-timeout = TimeoutException: no answer within `request.timeout.ms`, and no retries are left.
failure-network = NetworkException: the connection closed, and no retries are left.
failure-not-leader = NotLeaderOrFollowerException: that broker no longer leads the partition, and no retries are left.
failure-not-enough-replicas = NotEnoughReplicasException: fewer replicas are in sync than `min.insync.replicas`.
failure-out-of-order = OutOfOrderSequenceException: an earlier batch is missing, and no retries are left.
failure-bad-timestamps = The broker refused the batch for its timestamps.
failure-invalid-timestamp = InvalidTimestampException: the timestamp is further from the broker's clock than `message.timestamp.after.max.ms` or `before.max.ms` allows.
failure-invalid-record = InvalidRecordException: this and other records in its batch have timestamps that the topic does not allow.
failure-batch-mate = KafkaException: another record in its batch had a bad timestamp, and the broker refuses a batch whole.

## Why? for the cluster

why-producer = `send()` puts a record in its partition's batch, which leaves when full or after `linger.ms` ({ $linger } ms). All partitions share one buffer of { $buffer }.
why-blocked-memory = The buffer is full, so `send()` waits, and nothing is sent to any partition. The waiting record is for { $partition }, while { $hog } holds { $share } of the memory.
why-blocked-metadata = `send()` waits for partition { $partition } to appear in the topic's metadata.
why-blocked-brokers = No broker can be reached, so the producer has dropped its metadata, and `send()` waits for new.
acknowledged = Acknowledged
failed = Failed
pending = Pending
buffer = Buffer
buffer-free = Free buffer
head-outcomes = Recent outcomes
remove-producer = Remove producer
why-broker-healthy = It stores what is sent to the partitions that it leads, and copies the ones that it follows.
why-broker-hung = Its disk hangs, so it neither writes nor answers. It still sends heartbeats, so no election replaces it.
why-broker-slow = Each request, and each copy as a follower, takes { $ms } ms longer.
why-broker-unnoticed = It has crashed, but the controller has not noticed. It is still named as leader and in-sync replica.
why-broker-locked-out = A new process has started, but cannot register while the crashed one's session lasts. It will lose its leaderships all the same.
why-broker-starting = It has registered again, and serves nobody until the controller unfences it.
why-broker-shut-down = It told the controller before it ended, so other replicas took over its partitions at once. One with no other replica in sync is offline.
why-broker-fenced = The controller has fenced it and taken it out of the in-sync sets. In-sync replicas on other brokers now lead its partitions.
why-broker-orphans = It is down, and some of its partitions have no leader: no running broker holds an in-sync copy. They wait for the last broker that did.
leads = Leads
follows = Other replicas
coordinates = Coordinates
hang-disk = Hang its disk
crash-broker = Crash it
shut-down-broker = Shut it down
elect-preferred = Restore preferred leaders now
elect-unclean = Run an unclean election
bring-back = Bring it back
slow-ms = Delay in ms
slow-down = Slow it
cluster-settings = Cluster settings
add-broker = Add a broker
why-topic = This topic is { $count ->
        [one] one log
       *[other] { $count } separate logs
    }, with a replication factor of { $replicas }. Order holds inside a partition, never across them.
why-topic-balance = So far the busiest holds { $ratio } the mean, and { $count } { $count ->
        [one] is
       *[other] are
    } empty.
new-topic = New topic
why-new-topic = A name may hold ASCII letters, digits, `.`, `_` and `-`. Partitions can be added later, but never removed.
topic-name = Name
create-topic = Create topic
delete-topic = Delete topic
topic-settings = Topic settings
grow-to = New partition count
add-partitions = Add partitions
cannot-shrink = The count can only go up.
moves = With { $partitions } partitions, { $moved } of { $count } { $count ->
        [one] key
       *[other] keys
    } ({ $share }) would move. Their old records stay where they are.
moves-unknown = No key is being hashed yet. Send some to see which would move.
why-leaderless = No replica qualifies as leader, so nothing can be written or read. Keyed records still choose it, and wait.
why-leader-down = Its leader, broker { $broker }, has crashed. Nothing can be written or read until the controller notices.
why-leaderless-unclean = No running replica is known to hold every acknowledged record, so it has no leader. An unclean election would take one that may lack some.
why-under-minimum = Only { $count } in sync, under `min.insync.replicas` ({ $minimum }): `acks=all` is refused, and the high watermark stands still.
why-watermark = { $count ->
        [one] 1 record waits
       *[other] { $count } records wait
    } for a follower. Consumers read only below the high watermark, and `acks=all` waits for it too.
why-lost = An election lost { $count ->
        [one] 1 acknowledged record
       *[other] { $count } acknowledged records
    } that the new leader had not copied, the last being { $records }.
why-no-groups = There is no consumer group yet.
leader = Leader
leader-epoch = broker { $broker }, epoch { $epoch }
replicas = Replicas
isr = In sync
elr = Eligible leaders
log-start = Log start offset
high-watermark = High watermark
log-end = Log end offset
newest-records = Newest records

## Why? for groups

grant-run = Range splits each topic by itself, in order of member id. Of { $partitions ->
        [one] 1 partition
       *[other] { $partitions } partitions
    }, subscriber { $seat } of { $subscribers } gets { $count ->
        [1] partition { $first }
       *[other] those from { $first } to { $last }
    }.
grant-dealt = Round robin deals all partitions around the members ({ $members } here) in order of member id, passing over those not subscribed. Card { $card } fell to seat { $seat }.
grant-slice = kafka-go's range splits each topic by itself, in order of member id, and rounds each cut down. Of { $partitions ->
        [1] 1 partition
       *[other] { $partitions } partitions
    }, subscriber { $seat } of { $subscribers } gets { $count }.
grant-dealt-per-topic = kafka-go deals each topic by itself, always starting with the first subscriber. This partition fell to subscriber { $seat } of { $subscribers }.
grant-dealt-as-text = Sarama sorts all partitions as text, and deals them around the members ({ $members } here). Card { $card } fell to seat { $seat }.
grant-dealt-by-leader = KafkaJS deals its leader's topics around all members ({ $members } here). Card { $card } fell to seat { $seat }.
grant-ignored = It fell to a member that does not subscribe to its topic, and that ignores it.
grant-kept = It owned this partition before, and balance did not need it moved.
grant-below-quota = The partition was free, and this member had fewer than its fair share of { $quota }.
grant-extra = Every member gets { $quota }, and this partition was one of those left over.
grant-lightest = The partition was free, and this was its topic's least loaded subscriber, with { $load }.
grant-levelled = It moved here to even the load: its holder had { $from } partitions, and this member { $to }.
grant-evened = It came here so that the load is as even as the subscriptions allow, with the fewest moves. This member has { $load } in all.
grant-shared = A share group gives each partition up to { $holders ->
        [one] 1 member
       *[other] { $holders } members
    }, dealt in rotation.
grant-withheld = It is meant for this member, but withheld until its old owner lets go.
owner-manual = It named the partition in `assign()`; the group had no say.
owner-leaving = The new assignment takes it away, and the consumer has yet to let go.
unread-absent = Nobody in { $group } reads it. It still belongs to { $consumer }, which is gone, until that member returns or its session expires.
unread-unwanted = Nobody in { $group } reads it, because no running member subscribes to { $topic }.
unread-unnoticed = Nobody in { $group } reads it. It is newer than the group's metadata, and is assigned after the next refresh.
unread-unwatched = Nobody in { $group } reads it. The leader's library does not look for new partitions, so it waits for the next rebalance.
unread-ignored = Nobody in { $group } reads it. The KafkaJS leader gave it to { $consumer }, which does not subscribe to { $topic } and ignores it.
unread-overlooked = Nobody in { $group } reads it. KafkaJS assigns only its leader's topics, and { $leader } does not subscribe to { $topic }.
why-stranded = Partitions that nobody reads: { $count } of { $total }. Give every member the same topics, or give each subscription a group of its own.
unread-rebalancing = Nobody in { $group } reads it until the rebalance hands it to its new owner.
unread-no-coordinator = Nobody in { $group } reads it, and nobody can be given it while the group has no coordinator.
offsets-line = Position { $position } · committed { $committed } · lag { $lag }
why-skipped = Records never processed: { $count }. Where a partition has no commit, a consumer starts at `auto.offset.reset` ({ $reset } here), and `latest` passes over what is already there. So can a seek, retention, or a commit before processing.
why-skipped-share = Records never processed: { $count }. A share group starts where `share.auto.offset.reset` says, and `latest` passes over what is already there.
state-empty = The group has no members. Its committed offsets remain.
state-preparingrebalance = The coordinator waits for every member to rejoin. Each hears of it in a heartbeat, and rejoins in `poll()`.
state-completingrebalance = All have rejoined, and the leader is running the assignor.
state-assigning = Something changed. The broker computes a new target on a heartbeat.
state-reconciling = Members move toward the target, each through its own heartbeats.
assignor-range = `range` cuts each topic into runs, one per subscriber in order of member id, so the first get every topic's leftovers. An id starts with `client.id`, which here is the name; by default the order is chance.
assignor-roundrobin = `roundrobin` deals the partitions of all topics around the members, whoever owned them before.
assignor-sticky = `sticky` evens the load, and moves as few partitions as it can.
assignor-cooperative-sticky = `cooperative-sticky` is sticky, but hands a partition over only after its owner has let go.
assignor-uniform = `uniform` runs on the broker. It evens the load and moves few partitions.
assignor-server-range = The broker's `range` cuts each topic into runs, one per subscriber in order of member id. Those ids are random, so only static members have a fixed order.
assignor-share = The share assignor lets several members hold one partition.
departure-whole-topics = librdkafka's sticky assignor evens only each member's total. An owner gives up partitions from its first topic on, so a newcomer may get one whole topic where Java gives it some of each.
departure-last-topics = kafka-python's sticky assignor evens only each member's total. An owner gives up partitions from its last topic back, so a newcomer may get one whole topic where Java gives it some of each.
departure-by-chance = Sarama's sticky assignor evens each member's total, and moves few partitions. Which ones is chance, and this is one outcome.
departure-chains = franz-go's sticky assignor evens each member's total, through chains of members if it must, and moves few partitions. The order of topics is chance, and this is one outcome.
departure-leaders-topics = KafkaJS deals only the topics that its leader subscribes to, around all members, whatever they subscribe to. A member ignores partitions that it did not ask for.
departure-last-get-more = kafka-go's `range` cuts each topic into runs in order of member id. It rounds each cut down, so later members get the leftovers, where Java favours the first.
departure-per-topic = kafka-go's `roundrobin` starts again with each topic, so the first members get every topic's leftovers.
departure-text-order = Sarama's `roundrobin` deals the partitions of all topics around the members. It sorts them as text, so 10 comes before 2.
departure-no-passing = kafka-python's `roundrobin` deals the partitions of all topics around the members. Its leader fails if a partition falls to a member that does not subscribe to it.
habits-librdkafka = By default librdkafka has Java's timers, and hands over one record per poll.
habits-kafkajs = By default KafkaJS has a session of 30 s, and commits after each batch. It sends heartbeats only between records.
habits-kafka-python = By default kafka-python has Java's timers.
habits-sarama = By default Sarama has a session of 10 s, commits every second, and looks for new partitions every 10 minutes. It has no poll timeout.
habits-franz-go = By default franz-go is cooperative, and a new group starts at the earliest record. It has no poll timeout.
habits-kafka-go = By default kafka-go has a session of 30 s, starts at the earliest record, commits each record before it is processed, and does not look for new partitions. It has no poll timeout.
protocol-eager = Eager: every member gives up everything, then waits for the slowest to rejoin.
protocol-cooperative = Cooperative: members keep reading. Only the partitions that move pause, over two rebalances. A busy member needs several polls for each.
protocol-mixed = Members differ. Those that list only `cooperative-sticky` keep reading in a rebalance, and the others give up everything.
protocol-kip-848 = KIP-848: the broker assigns, and nobody waits for the whole group. A partition pauses until its old owner has let go, and its new one has heard so in a heartbeat.
protocol-share = Records are locked for one consumer until they are accepted, released or rejected: by default a whole producer batch at a time. Order is not kept.
coordinator-serving = Broker { $broker } is its coordinator, since it leads the group's partition of `__consumer_offsets`.
coordinator-blocked = Its coordinator, broker { $broker }, cannot finish a commit or a rebalance: a copy of the group's log is on a crashed broker that is not fenced yet.
coordinator-unreachable = Its coordinator, broker { $broker }, has crashed. Members read on where they can, but nobody can join or commit until the controller has elected another.
coordinator-leaderless = It has no coordinator: no running broker holds an in-sync copy of the group's log. Nobody can join or commit until the last one that did is back.
coordinator-unused = It gets a coordinator when its first consumer asks for one.
state = State
generation = Generation
group-leader = Group leader
group-epoch = Group epoch
target-epoch = Target epoch
member-epoch = Member epoch
member-id = Member id
unread = Unread
committed-lag = Lag behind the commit
processed = Processed
processed-twice = Processed again
skipped = Skipped
out-of-order = Out of order
archived = Archived
assignment = `assignment()`
in-hand = Polled, not yet processed
offsets = Offsets
members = Members
order-broke = Order broke for { $key }: { $late } was sent before { $early }, but processed after it.
order-kept = Every key has been processed in order.
order-split = The key is split over several partitions.
order-spread = Records that are not hashed are spread over partitions.
order-added-partitions = Added partitions moved the key while its old records were unread.
order-explicit = An explicit partition put one of them elsewhere.
order-route-changed = They were routed by different clients, tables or partitioners.
order-retried = A retry, or another producer, wrote the later one first.
order-shared = Share consumers work on one partition side by side.
order-reread = A consumer went back for a record that had been skipped.
why-owner = It holds { $count ->
        [one] one partition
       *[other] { $count } partitions
    } for its group.
why-sharer = It takes records from { $count ->
        [one] one partition
       *[other] { $count } partitions
    }, which other members may hold too.
why-no-coordinator = It cannot reach its group's coordinator. It reads on where it can, but cannot join or commit.
why-commit-stuck = It commits before it rejoins, and that fails again and again. Kafka's consumer does this after a topic that it reads is deleted.
why-joining = `assignment()` is empty until `poll()` completes the join and the group hands it partitions.
why-idle = It is idle. A partition has one owner in a group, and its topics have { $total ->
        [one] 1 partition
       *[other] { $total } partitions
    } for { $rivals } subscribers. It is a standby until one leaves or partitions are added.
why-idle-range = It is idle, though there are { $total } partitions for { $rivals } members. Range splits each topic by itself, and each of its topics has fewer partitions (at most { $most }) than subscribers, so the first members get them all. Try `{ $other }`.
why-idle-uneven = It is idle, though its topics have { $total } { $total ->
        [one] partition
       *[other] partitions
    } for { $rivals } { $rivals ->
        [one] subscriber
       *[other] subscribers
    }. The assignor gave them all to other members.
why-idle-assign = It is idle: none of the partitions that it named in `assign()` exists.
why-dropped = It is no longer a member of its group, and learns so in its next `poll()`.
why-idle-stale = It is idle for now. Some partitions of its topics have no owner, because the group's metadata is older than they are.
why-idle-unseen = It is idle. KafkaJS assigns only its leader's topics, and { $leader } leaves out a topic that this member wants.
why-no-topics = It is idle: its subscription covers no topic that exists. A pattern must match a whole name.
why-unsubscribed = It has no subscription. `poll()` would throw `IllegalStateException`, so it does not poll.
why-assign = It reads what it named in `assign()`. It joins no group and never rebalances, so others may read the same partitions.
why-evicted = Up to { $records } { $records ->
        [one] record
       *[other] records
    } a poll at { $each } ms each took longer than `max.poll.interval.ms` ({ $ms } ms), so it has left the group. It works on, and whoever gets its partitions starts from the last commit.
why-stalled = Its application is stuck and does not call `poll()`. Heartbeats go on in the background, so the group still trusts it.
why-stalled-silent = Its application is stuck. KafkaJS sends heartbeats only between records, so its session is running out.
why-stalled-alone = Its application is stuck and does not call `poll()`. No group counts on it.
why-stalled-out = Its application is stuck and does not call `poll()`. It is out of the group.
why-stalled-static = Its application is stuck, and its heartbeats have stopped. As a static member, it keeps its place until its session expires.
why-subscription = A consumer is given only partitions of the topics that it subscribes to.
why-crashed = It died without leaving or committing. The next owner starts from the last commit.
why-crashed-sharing = It died without leaving. Its connections closed, so the broker freed its locked records at once.
why-closed = It called `close()`, and gave up its partitions.
why-closed-static = It called `close()`. As a static member, it keeps its place and its partitions until its session expires.
why-closed-unheard = It called `close()`, but no coordinator has heard it leave. Unless one does, it stays a member until its session expires.
why-failed = `poll()` threw an exception, and the application ended.
exception-inconsistent-protocol = InconsistentGroupProtocolException: it lists no assignment strategy that all members support.
exception-assignor-failed = KeyError: as leader, kafka-python's `roundrobin` came to a member that does not subscribe to the topic being dealt.
exception-fenced-instance = FencedInstanceIdException: a newer process joined with the same `group.instance.id`.
exception-unreleased-instance = UnreleasedInstanceIdException: a member that has not left holds this `group.instance.id`.
exception-group-full = GroupMaxSizeReachedException: the group is full, counting members whose sessions have yet to expire.
exception-commit-failed = CommitFailedException: it is no longer a member, and its partitions may have a new owner.
exception-commit-without-membership = CommitFailedException: an `assign()` consumer cannot commit while its `group.id` has members, however promptly it polls.
exception-commit-timeout = TimeoutException: `commitSync()` did not get through within `default.api.timeout.ms`.
exception-rebalance-in-progress = RebalanceInProgressException: it committed while rejoining the group.
exception-no-offset = NoOffsetForPartitionException: { $topic }-{ $partition } has no commit, and `auto.offset.reset` is `none`.
exception-out-of-range = OffsetOutOfRangeException: its offset is outside the log of { $topic }-{ $partition }, and `auto.offset.reset` is `none`.

## Controls for groups

protocol = Protocol
kind-classic = classic
kind-consumer = consumer (KIP-848)
acquire-mode = Records a fetch may lock
restart-as-share = Restart as a share group
restart-as-consumer = Restart as a consumer group
restart-as-hint = That takes another class of consumer and a new group id, `{ $name }`, which has no offsets.
assignor = Assignor
processing-rate = Each consumer handles { $rate ->
        [one] 1 record
       *[other] { $rate } records
    } a second.
processing-instant = Milliseconds of work per record; 0 is instant.
group-settings = Settings for all its consumers
consumer-settings = Consumer settings
restarts-hint = Changing a Kafka setting restarts the consumer. Names that start with `app.` describe the application.
java-names-hint = These are Java's names for the settings. Those that you have not set show what { $library } does by default.
reset-offsets = Reset offsets
close-all = Close all consumers
start-all = Start all
reset = Reset
to-offset = earliest, latest or an offset
remove-group = Remove group
action-start = Start
action-close = Close cleanly
action-crash = Crash
action-stall = Stall
action-restart = Restart
action-remove = Remove
own-group = Move to a new group
resume = Resume
seek = Seek
seek-now = seek()
subscription = Subscription
change-subscription = Change subscription
subscription-topics = A list of topics
subscription-pattern = A pattern (Java)
subscription-re2j = A pattern (RE2/J, on the broker)
subscription-assign = Manual assign()
pattern = Pattern
pattern-hint = It must match a whole name, as in `order.*`
pattern-matches = Matches { $topics }
pattern-matches-none = Matches no topic. It must match a whole name, and case matters.
assign-partitions = Partitions, as in orders-0, orders-1
call-subscribe = subscribe()
call-assign = assign()
unsubscribe = unsubscribe()
mixing-hint = Kafka refuses another kind of subscription until you call `unsubscribe()`.
unsubscribe-first = Call unsubscribe() first

## Charts

charts = Charts
as-text = As text
log = Log
drawer-tabs = Contents
waits = Waits
drawer-skew = Skew
drawer-time = Over time
drawer-ownership = Ownership
drawer-describe = --describe
drawer-code = Code
drawer-table = Table
busiest-over-mean = busiest ÷ mean
empty-partitions = empty { $count ->
        [one] partition
       *[other] partitions
    }
bar-title = Partition { $partition }: { $share } of the load{ $count ->
        [0] {""}
        [one] , from 1 key: { $keys }
       *[other] , from { $count } keys: { $keys }
    }
skew-label = Load per partition. The busiest has { $ratio } the mean, and { $count } { $count ->
        [one] is
       *[other] are
    } empty.
skew-empty = Send records or start traffic to see how the load falls.
skew-by-weight = { $topic }, as expected over time. Grey is all other keys, and the line is the mean.
skew-observed = { $topic }, by the records in its logs. The line is the mean.
collisions = Keys that collide: { $list }
collision = { $keys } in { $partition }
time-empty = The charts begin after the first second.
time-acked = Acknowledged a second
time-failed = Failed a second
time-lag = Lag (unread)
time-top = top: { $top }
time-legend = Up to the last 60 seconds. A red line marks a fault.
nobody-for = nobody reads for { $duration }
owner-without-leader = { $letter }, but its leader is down now
ownership-summary = { $group }: { $moved } moved, { $paused } paused, { $seconds } s unread in all. Stripes: nobody was reading.
ownership-share = Several members of a share group hold each partition. Inside the group shows who has locked which records.
describe-share = `kafka-consumer-groups` does not describe share groups. Select a record to see its state and delivery count.
code-is-java = This code is Java, not { $library }. It has the same settings, but Java's assignors may share partitions differently.
describe-no-coordinator = The group has no coordinator, so `kafka-consumer-groups` waits and then times out.
table-reader = { $consumer }, { $count } unread
head-partition = Partition
head-consumer = Consumer
head-partitions = Partitions
head-keys = Keys
head-key = Key
head-memory = Memory
head-batches = Queued
head-in-flight = In flight
head-offset = Offset
head-timestamp = Timestamp
head-position = Position
head-committed = Commit
head-lag = Lag
head-leader = Leader
head-records = Records
head-newest = Newest keys
head-share = Share
head-library = Library
head-rule = Hash · sign rule
head-remedy = To agree with Java
head-open = Playground
head-letter = Letter
head-member = Member
head-arriving = Receives a second
head-finishing = Finishes a second
head-cure = What you could do
head-busiest = Busiest member
head-cleared = Lag cleared in
head-cost = What it costs

## The planner

plan = Plan it for me
plan-title = A category plan
plan-needs-traffic = The planner works from key weights. Start steady traffic with keys to this topic first.
planning = Planning…
plan-needs-java = Applying it switches the client to Java, the one whose partitioner can be changed here.
apply-plan = Apply plan
may-split = Allow splitting a key
before = Before
after = After
plan-shape = Keys with a partition of their own: { $alone }. Sharing: { $sharing }. Pooled by hash: { $pooled }.
plan-keeps-order = Every key stays in one partition, and keeps its order.
plan-splits = { $count } { $count ->
        [one] key is
       *[other] keys are
    } split, and so no longer in order: { $keys }.
plan-moves-keys = Switching moves keys once. Let consumers catch up first, if order matters.
obstacle-too-big = { $key } alone is { $ratio }× the mean, so no plan is even. Only splitting it helps.
obstacle-does-not-fit = The best plan found misses 1.05×: { $key }, at { $ratio }× the mean, has to share a partition. Try another partition count.
export-java = Save as Java
export-python = Save as Python

## Lessons

lesson = Lesson
lessons-intro = Three to six minutes each: predict, watch, then solve a challenge.
lesson-start = Start here
lesson-done = Done
lesson-resume = Back to “{ $title }”
open-lesson = Open a lesson file
lesson-step = Step { $step } of { $count }
lesson-place = { $step } of { $count }
lesson-left = Left at step { $step } of { $count }
lesson-resumed = This is where you left the lesson.
start-over = Start over
next-lesson = Next: { $title }
skip-lesson = Next lesson
all-controls = All controls
just-watch = Just watch it
glossary = Glossary
chapter = Chapter { $number }
chapter-keys = Keys
about-chapter-keys = Which partition does a record go to, and who decides?
chapter-skew = Categories and skew
about-chapter-skew = Real keys are uneven. What that does to a topic, and what helps.
chapter-groups = Groups
about-chapter-groups = Which consumer gets a partition, and what happens when that changes?
chapter-failure = Failure
about-chapter-failure = Consumers crash and brokers hang. What is repeated, stalled or lost?
kind-predict = Predict
kind-run = Watch
kind-explain = Explain
kind-challenge = Challenge
predicted-right = You were right. { $letter }: { $answer }.
predicted-wrong = Not quite. It is { $letter }: { $answer }.
predicted-nothing = The answer is { $letter }: { $answer }.
challenge-met = Solved.
challenge-wrong = Not that one.
challenge-look = Look at the stage again.
challenge-missing = Still missing:
challenge-lost = This can no longer be met.
challenge-showing = Here is one way.
challenge-shown = That is one way.
try-yourself = Now try it yourself
start-again = Start the step again
goal-missing = { $what }: { $value } (needs { $target }).
relation-equal = exactly { $target }
relation-other = other than { $target }
relation-at-most = at most { $target }
relation-at-least = at least { $target }
relation-below = below { $target }
relation-above = above { $target }
measure-with = { $what } ({ $of })
measure-new = { $what }, change so far
measure-seconds = Seconds passed
measure-topics = Topics
measure-partitions = Partitions
measure-records = Records in the topic
measure-keyed = Records with a key
measure-sizes = Records in each partition
measure-size = Records in partition { $of }
measure-smallest = Records in the emptiest partition
measure-to-fill = Records needed in all, for { $of } in each partition
measure-used = Partitions with records
measure-busiest = Number of the fullest partition
measure-landed = Partitions that hold { $of }
measure-steady = Records of { $of } that are sure to stay in order
measure-displaced = Records away from their hash's partition
measure-falls = Falling timestamps
measure-rising = Rising timestamps in a row
measure-writers = Producers of the last { $of } records
measure-keys = Keys in the traffic
measure-share = Percent of the traffic that is { $of }
measure-skew = Busiest partition ÷ mean
measure-empty = Partitions that get no traffic
measure-empty-list = The partitions that get no traffic
measure-split-keys = Keys that go to several partitions
measure-targets = Partitions that { $of } can go to
measure-partition-of = Partition of { $of }
measure-moved-keys = Percent of keys that have moved since there were { $of } partitions
measure-disagree = Percent of keys on which the producers differ
measure-sent = Records sent
measure-acked = Records acknowledged
measure-failed = Records that failed
measure-blocked = Blocked producers
measure-weak-acks = Producers that do not wait for the copies
measure-faults = Faulty brokers
measure-healthy-rate = Records a second to healthy brokers, over { $of } s
measure-leader = Broker that leads partition { $of }
measure-failovers = Partitions that another broker has taken over
measure-lost = Acknowledged records lost
measure-setting = { $of }
measure-groups = Groups
measure-covering = Groups that read every partition
measure-consumers = Consumers
measure-working = Consumers that have processed a record
measure-idle = Idle consumers
measure-unread = Unread records
measure-lag = Lag
measure-processed = Records processed
measure-twice = Records processed twice
measure-skipped = Records skipped
measure-reordered = Records out of order
measure-rebalances = Rebalances
measure-moved = Partitions moved
measure-paused = Partitions paused
measure-seconds-unread = Seconds that partitions went unread
measure-evictions = Evictions
measure-archived = Records archived
measure-returns = Restarts without a rebalance
measure-owns = Partitions of { $of }
measure-assignment = Assignment of { $of }
measure-subscription = Subscription of { $of }
challenge-first = First reach the goal on the stage.
hint = Hint
show-me = Show me
replay = Replay
restart-step = Reset
run-it = Run it
next = Next
back = Back
all-lessons = All lessons
leave-lesson = Leave the lesson
make-lesson = Make a lesson
making-intro = Set the stage, and add a step. Then act on the stage, and add the next. What you do in between is played back to the learner, seen as you see it now.
making-title = Title
making-steps = Steps
making-anew = New lesson
making-kind-explain = Caption
making-kind-predict = Question
making-kind-run = Watch
making-kind-challenge = Challenge
making-text-explain = Caption
making-text-predict = Question
making-text-run = Caption while it plays
making-text-challenge = Task
making-watch = Watch what happens.
making-plays = Plays { $count } { $count ->
        [1] action
       *[other] actions
    } in { $seconds } s.
making-since = Since the last step: { $count } { $count ->
        [1] action
       *[other] actions
    }, { $time }.
making-nothing-new = Act on the stage, or add a step here.
making-afresh = The next step will start afresh, from this run.
making-choice = Choice { $number }
making-right = Right
making-why = Reply to choice { $number } (optional)
making-another-choice = Choice
making-goal = Goal
making-pick = Add a measure…
making-relation = Must be
making-target = Target
making-now = now { $value }
making-holds = now { $value }: met
making-already = now { $value }: met without doing anything
making-remove-goal = Remove from the goal
making-hint = Hint (optional)
making-solution = Use what I just did for Show me
making-solved = Show me plays { $count } { $count ->
        [1] action
       *[other] actions
    }.
making-no-solution = First solve the challenge on the stage, from where it was set.
making-remove = Remove this step
making-removed = The step has been removed.
making-needed = Later steps build on this one, so it can be removed only after them.
making-continue = Go on making: { $title }
making-try = Try it
making-back = Back to making
making-adopt = Edit a copy
flaw-no-title = Give the lesson a title.
flaw-no-steps = The lesson has no step yet.
flaw-no-text = Step { $number } has no text.
flaw-few-choices = The question in step { $number } needs at least two choices.
flaw-no-right-choice = In step { $number }, mark the right choice.
flaw-no-goal = The challenge in step { $number } needs a goal.
flaw-bad-goal = In step { $number }, each target must be a number.

## Compare

compare-assignors = Assignors
compare-protocols = Protocols
compare-clients = Clients
compare-intro-assignors = One group under every assignor. Each column is a run that you can open.
compare-intro-protocols = What a deploy costs your group, and what it would cost with other settings.
compare-intro-clients = Where each library puts one key.
compare-empty = List at least one topic and one member to compare.
compare-topics = Topics and partition counts, one a line
compare-topics-hint = For load, add a rate: `orders 6 120/s`, or per partition: `orders 2 90+30/s`
compare-bad-topic = “{ $text }” needs a topic name and a partition count, as in `orders 6`. A rate may follow: `orders 6 120/s`.
compare-bad-rates = The rate of { $topic } must be one number, or one for each of its { $count } partitions. In all it must be 0, or at least 1 a second.
compare-unlisted-topic = { $member } reads “{ $topic }”, which is not among the topics.
compare-at-most = { $label }: the most is { $count }.
compare-no-share = A share group has no owners, so its protocol cannot be compared with the others.
compare-bad-link = The link's comparison cannot be opened.
compare-share = The link opens this comparison. It holds the names of your topics and members, and nothing is uploaded.
compare-no-link = No link can be made, since this comparison is too long or the page is an offline copy. Open a column, and save that run as a file.
compare-running = Running every column…
compare-run-again = Run again
compare-refused = { $names }: { $why }
compare-list-separator = {", "}
compare-members = Members, one a line
compare-members-hint = A member reads every topic, unless you list some: `c1: orders, payments`
from-playground = From the Playground
wide-group = 8 topics, 30 consumers
change = What happens
change-none = Nothing
change-join = A member joins
change-leave = { $member } leaves
change-restart = A rolling deploy
compare-own-assignor = Your assignor
compare-static = Static membership (`group.instance.id`)
compare-processing = Time per record (ms)
deploy-down = Each is down for (s)
deploy-wait = Then wait (s)
deploy-stop = A member stops
deploy-stop-close = cleanly
deploy-stop-kill = by being killed
busiest-gets = The busiest member gets { $amounts }.
change-moves = The change moves { $amounts }.
amounts-same = { $amount } under every assignor
amounts-differ = { $amount } with { $names }, and { $other } with { $others }
other-assignors = the others
compare-or = { $rest } or { $last }
amount-partitions = { $count ->
        [1] 1 partition
       *[other] { $count } partitions
    }
amount-records = { $rate } records a second
topic-uneven = With { $assignor }, one member has { $most } partitions of { $topic } and another has { $least }.
load-range = Partitions each
top-load = Highest load
widest-gap = Widest gap in a topic
unread-partitions = Partitions unread
idle-members = Idle members
partitions-moved = Partitions moved
partitions-paused = Partitions paused
time-unread = Time with no reader, over all partitions
rebalances = Rebalances
member-bars = A bar per member
members-shown = { $shown ->
        [1] Member { $first } of { $count }: { $name }
       *[other] Members { $first }–{ $last } of { $count }, from { $name }
    }
members-page = Members shown
members-previous = Previous members
members-next = Next members
moved-legend = A + marks what a member has just gained. A partition counts as moved only if another member lost it.
rebalancing-eager = Eager
rebalancing-cooperative = Cooperative
rebalancing-kip-848 = KIP-848
cost-of-deploy = { $count ->
        [1] Restarting your one member
       *[other] Restarting all { $count } members
    } pauses a partition for up to { $pause }.
cost-of-change = This change pauses a partition for up to { $pause }.
cost-unread = With your settings, some partitions are left with no reader.
cost-failed = { $count ->
        [1] 1 member fails
       *[other] { $count } members fail
    }, and this run does not start them again. { $why }
cost-lag = Lag peaks at { $count ->
        [1] 1 record
       *[other] { $count } records
    }, and { $repeated } processed twice.
cost-repeated = { $count ->
        [0] none is
        [1] 1 is
       *[other] { $count } are
    }
cost-shortest = The shortest pause is { $pause }, with { $name }.
cost-none-shorter = None of the other settings gives a shorter pause.
cost-overloaded = More records arrive than these members can process, so lag grows even when nothing happens.
cost-assumed-rate = No rate is given, so this assumes { $count } records a second. Add your own beside each topic.
cost-instant = Records take no time here, which flatters eager: it waits for the slowest member's batch. Set your time per record.
cost-assumptions = Timers and auto-commit have the { $library } client's defaults. Lag is the records not yet read, counted once a second.
cost-chart = Pauses, lag and repeated records over time
longest-pause = Longest pause
peak-lag = Peak lag
records-repeated = Repeated records
variant-own = yours
variant-name = { $protocol } · { $assignor }
variant-static = { $name } · static
chart-lag = Lag, from 0 to { $count }
chart-paused = Partitions with no reader
chart-down = A member is down
chart-change = The change
protocols-explained = How each protocol rebalances
static-explained = A static member that returns within its session timeout gets its partitions back without a rebalance. Nobody reads them while it is away.
not-hashed = not hashed
agrees = Always agrees
find-library = Find your library
no-library = No library here is called “{ $query }”. One that is built on librdkafka usually follows its default.
when-default = By default
when-formerly = Default only in { $versions }
when-set = With { $setting }
ignores-key = ignores the key
trap-partition-any = Without `Partition: kafka.PartitionAny`, everything goes to partition 0.
trap-topic-config = It belongs in the second argument, the topic's settings.
trap-partition-key = A `partition_key` is hashed in place of the key.
agrees-by-chance = Only by chance here:

## Your group

group-intro = Find out why a real group lags, and what would cure it. Nothing leaves this browser.
group-named = { $group }:
group-summary = { $count } { $count ->
        [1] partition
       *[other] partitions
    }, { $members } { $members ->
        [1] member
       *[other] members
    }. Nothing leaves this browser.
group-how = Run this twice, a minute or more apart, and paste what it prints.
group-formats = One paste shows what stands out; two rank the remedies. You may add `--members --verbose`, `--state` and `kafka-topics --describe` to a paste. `rpk group describe` works too.
first-paste = First describe
second-paste = Second describe
seconds-between = Seconds apart
or-file = From a file
clear = Clear
copy-markdown = Copy as Markdown
ticket-title = Consumer group { $group }
group-members = Members, by letter
grid-legend = Letters are owners. One scale for all topics.
cell-title = { $partition }: lag { $lag }, owner { $letter }
more-calm-partitions = and { $count } more, with no more lag
more-calm-topics = And { $count } more topics, with no more lag.
more-calm-members = And { $count } more members, with no more lag.
rates-title = Records a second, by member
lag-title = Lag by member
capacity-line = Dashed: one can finish { $rate }
finding-none = Nothing stands out in this paste.
finding-rebalancing = The group is rebalancing, so its owners are not settled. Describe it again once it is stable.
finding-no-members = The group has no members, so nothing is being read{ $count ->
        [0] {""}
       *[other] , and { $count } records wait
    }. Consumers that use `assign()` do not show as members.
finding-stopped = Member { $member } committed nothing between the two pastes, while { $count } records wait. It is stuck, or has stopped committing, and no assignor cures that.
finding-slow = Member { $member } is slow: it has a backlog, yet finishes { $finishing } records a second where the fastest finish { $usual }. Look at that instance, or its records, first.
finding-overloaded = Member { $member } receives { $arriving } records a second and finishes { $finishing }, so it never catches up{ $others ->
        [0] {""}
        [1] . Nor does 1 other
       *[other] . Nor do { $others } others
    }.
finding-catching-up = The lag is shrinking: member { $member } receives { $arriving } records a second and finishes { $finishing }.
finding-keeping-up = The members keep up: none was behind in both pastes by more than its commits trail.
finding-growing = The lag grew by { $count } records between the pastes. It was small at first, so they do not show how fast a member can go. Describe the group once more.
finding-unowned = { $partitions } { $partitions ->
        [1] partition has
       *[other] partitions have
    } no owner, with a lag of { $count }. Nobody subscribes to { $partitions ->
        [1] it
       *[other] them
    } any more, or the group's leader did not assign { $partitions ->
        [1] it
       *[other] them
    }.
finding-on-partition = { $percent }% of the lag is on one partition, { $partition }: { $count } records.
finding-on-member = { $percent }% of the lag is on one member, { $member }.
finding-frozen = Nothing was committed on { $partition }, where { $count } records wait, although member { $member } committed elsewhere. Either a record blocks it, which no remedy here cures, or the member is so far behind that its turn has not come.
member-is = { $member } is { $id }.
no-remedy-clears = None of these clears the lag. The members must get faster, or receive less.
watching = Your group, with invented keys. At 00:05: { $what }.
finding-on-broker = { $percent }% of the lag is on partitions that broker { $broker } leads, across several members. Look at that broker.
finding-scattered = The lag, { $count } { $count ->
        [1] record
       *[other] records
    }, lies on { $partitions } { $partitions ->
        [1] partition
       *[other] partitions
    } of { $members } { $members ->
        [1] member
       *[other] members
    }.
finding-no-lag = No partition that is being read has any lag.
finding-idle = { $idle } of { $members } members { $idle ->
        [1] is
       *[other] are
    } idle{ $partitions ->
        [0] {""}
        [1] , with 1 partition to share
       *[other] , with { $partitions } partitions to share
    }.
finding-leaderless = { $count } { $count ->
        [1] partition has
       *[other] partitions have
    } no leader, and can be neither written nor read.
finding-under-replicated = { $count } { $count ->
        [1] partition has
       *[other] partitions have
    } replicas that are out of sync.
finding-replicated = Every partition has a leader, and all its replicas in sync: { $count } in all.
finding-state = The group is { $state }, with { $count } { $count ->
        [1] member
       *[other] members
    }.
finding-stated = Its assignor is { $assignor }.
finding-layout = These assignors give this layout: { $assignors }.
finding-range-layout = The layout is what the range assignor gives: the first members get every topic's leftovers, so some hold { $most } partitions and others { $least }.
finding-own-topics = The members seem to subscribe to different topics. Then these assignors give this layout: { $assignors }.
finding-strange-layout = None of Java's assignors gives this layout. It may come from another client, or a custom assignor.
remedy-nothing = Change nothing
remedy-assignor = Change the assignor to { $assignor }
remedy-consumers = Add { $added } { $added ->
        [1] consumer
       *[other] consumers
    }
remedy-partitions = Double each topic's partitions{ $added ->
        [0] {""}
        [1] , and add 1 consumer
       *[other] , and add { $added } consumers
    }
remedy-split-key = Split the hot keys over all partitions
never = never
about-seconds = { $count } s
about-minutes = { $count } min
about-hours = { $count } h
about-days = { $count } days
cost-none = Nothing.
cost-restart = One full restart, or two rolling ones. No key moves.
cost-no-keys = No key moves.
cost-moves = { $count } { $count ->
        [1] partition changes
       *[other] partitions change
    } owner.
cost-keys = Half the keys move, and lose their order once. It cannot be undone.
cost-order = The hot keys lose their order for good.
watch-it = Watch it
watch-what = Watch it: { $what }
watch-without-pace = In the Playground, members whose pace is unknown take no time over a record.
too-large-to-watch = The Playground holds up to 32 topics, 1,024 partitions and 256 consumers, so not all of these can be watched.
caveats = What is assumed, and what the pastes cannot tell
caveat-no-offsets = There are no committed offsets here, so the lag is unknown. Paste `--describe --group NAME`, with no further option.
caveat-one-paste = One paste cannot tell whether lag grows or shrinks, nor a slow member from a busy one. Describe the group again in a minute, and paste that as the second.
caveat-no-time = To get rates and remedies, give the seconds between the two pastes as a number.
caveat-unchanged = The two pastes are the same: one was pasted twice, or nothing was written or committed between them.
caveat-subscriptions = Every member is taken to subscribe to every topic, although some hold no partition of one. If they do not, the remedies will not work as shown.
caveat-reset = Some offsets rose and others fell between the pastes, as after a reset, so they give no rates.
caveat-new-owners = Partitions changed owner between the pastes, so members' rates are unsure, and no remedy is ranked. Take two pastes of a stable group.
caveat-unknown-lag = { $count } { $count ->
        [1] partition has
       *[other] partitions have
    } no committed offset, so { $count ->
        [1] its
       *[other] their
    } lag is unknown, not zero. It is left out.
caveat-hidden-idle = Newer tools do not list idle members here. Add `--members` to see them.
caveat-no-capacity = No member was behind throughout, so the pastes do not show how much one can finish, and no remedy is ranked.
caveat-not-whole = Some partitions or members of the group are missing here, or have no owner, so no remedy is ranked.
caveat-pace = Each member can finish { $capacity } records a second, unless the pastes show it to be slower, and traffic stays as in these { $seconds } s. Commits trail by up to 5 s, so that pace may be off by { $percent }%, and the times by more.
caveat-assignor = New consumers are taken to be placed as by Java's { $assignor } assignor. `--state` names the real one.
caveat-keys = A describe shows no keys. What a partition takes beyond the usual is assumed to be one hot key, and the rest to be many. Your keys can check that.
paste-first = First paste: { $describe }
paste-second = Second paste: { $describe }
paste-group-missing = The group “{ $group }” is not in the second paste.
paste-too-large = The file is over the limit of { $limit } MiB.
describe-nothing = No group or topic is described here. Paste the tool's output with its heading, from line 1 on.
describe-unreadable = Line { $line } cannot be read as a row of its table. It may be cut short: “{ $text }”
describe-no-heading = Line { $line } has no heading above it. Paste the heading too: “{ $text }”
describe-unknown-column = The heading on line { $line } has a column that is not known: “{ $text }”
describe-failed = On line { $line }, the tool itself reports a failure: “{ $text }”
describe-repeated = Line { $line } lists { $text } a second time. A later describe belongs in a paste of its own.
describe-too-many-partitions = It has more than { $count } partitions, which is the limit.

## Your keys

keys-intro = See how your real keys would fall on a topic. They are read in this browser, and never leave it.
paste-keys = Paste keys here, or drop files on this page
analyse = Analyse
choose-file = Choose a file
try-sample = Try a sample
pasted = Pasted keys
sample-name = Surnames, in thousands (approximate)
key-formats = A list of keys, a table, JSON, or what `kafka-console-consumer`, kcat, rpk, psql, mysql, sqlite or `uniq -c` printed. Up to 1 GiB.
key-pairs = To learn which client wrote a topic, give each key with the partition where you found it, such as under the heading `key,partition`.
encoding = Encoding
layout = Layout
format-lines = One key a line
format-table = CSV table
format-uniq-c = uniq -c
format-console = Key, separator, value
format-json = JSON
format-sql = SQL table
format-labelled = “Key: …” lines
read-as-lines = one key a line
read-as-table = a table
read-as-console = a consumer's output
read-as-json = JSON
read-as-sql = an SQL table
read-as-uniq-c = counts from `uniq -c`
read-as-labelled = “Key: …” lines
read-as-offsets = Offsets from `kafka-get-offsets`. They hold no keys.
account = { $lines } and { $count } { $count ->
        [1] record
       *[other] records
    }, read as { $format }.
account-lines = { $count } { $count ->
        [1] line
       *[other] lines
    }
account-records = { $count } { $count ->
        [1] record
       *[other] records
    }
first-keys = First keys:
first-is-heading = The first line is a heading
counted-by = Column { $column } says how many records each of the { $count } rows stands for.
lines-skipped = { $count ->
        [1] Skipped line { $line }, { $why }.
       *[other] Skipped { $count } lines, each { $why }. The first is line { $line }.
    }
skipped-as-prompt = a prompt or command
skipped-as-notice = a notice from the tool
skipped-as-log = a log line
skipped-as-footer = the tool's footer
skipped-as-title = a title
skipped-as-heading = the heading
skipped-as-rule = a ruled line
skipped-as-empty = an empty line
skipped-as-rest = the rest of a record
skipped-as-total = a total
do-not-skip = Do not skip
taken-as-null = { $text } was taken as no key, in { $count } { $count ->
        [1] record
       *[other] records
    }.
taken-as-text = { $text } was hashed as a key, in { $count } { $count ->
        [1] record
       *[other] records
    }.
you-said = You chose “{ $answer }”.
multiline-caveat = A value's later line that holds a separator looks like a record. To be sure, dump with `print.value=false` or `print.offset=true`.
change-reading = Change how it is read
key-is-in = The key is in { $name }
offsets-lead = In { $topic }, partition { $partition } has taken most: { $ratio } the mean.
offsets-none = Every offset of { $topic } is 0.
offsets-figures = Offsets in all: { $count }. Partitions: { $partitions }. At offset 0: { $empty }.
offsets-hint = An end offset counts all that was ever written, with deleted records and transaction markers. To see which keys cause a skew, paste keys.
skip-rows = Title lines to skip
separator = Separator
own-separator = Another separator
separator-comma = Comma
separator-semicolon = Semicolon
separator-tab = Tab
separator-bar = Vertical bar
separator-colon = Colon
separator-space = Space
count-column = Count column
partition-column = Partition column
column = Column { $number }
one-record-each = Count each row once
preview-title = Preview
reading = Reading the file
analysing = Analysing
read-again = Read it again
grown-to = Growing to
error-shrink = A topic can only grow. Give a count above { $partitions }.
lead-keys = Partition { $partition } is the busiest, at { $ratio } the mean, because of { $keys }, { $count ->
        [1] which has
       *[other] which together have
    } { $share } of all records.
lead-many = Partition { $partition } is the busiest, at { $ratio } the mean. No few keys cause that: { $count } of them happen to land there.
lead-even = The load is even. Partition { $partition } is the busiest, at only { $ratio } the mean.
lead-unhashed = No record here is hashed, so no key makes a partition busy.
lead-ignored = This client ignores keys. The load is even, but no key keeps its order.
comma = {", "}
remark-asked = { $count } { $count ->
        [1] partition
       *[other] partitions
    }, { $client }, serializer { $serializer }. Grey is all other keys, and the line is the mean.
other-client = Against client
figure-records = { $count ->
        [one] record
       *[other] records
    }
figure-distinct = distinct { $count ->
        [one] key
       *[other] keys
    }
figure-nulls = null { $count ->
        [one] key
       *[other] keys
    }
remark-nulls = { $count } { $count ->
        [1] record is
       *[other] records are
    } not hashed, for lack of a key, and drawn spread evenly, as in the long run. Among the others alone, the busiest has { $ratio } the mean.
remark-padded = { $count ->
        [one] 1 key begins or ends
       *[other] { $count } keys begin or end
    } with white space. Clients hash that too.
remark-busiest = Each bar is the busiest of { $count } neighbouring partitions.
drive-playground = Run in the Playground
drive-with-plan = Run it with the plan
export-csv = Save as CSV
hottest = Hottest keys
by-count = Busiest ÷ mean, by partition count
what-if = What would change
report-moved = Growing from { $from } to { $to } partitions moves { $share }
report-disagree = { $client } and { $other } disagree on { $share }
key-share = { $count } of { $total } keys ({ $key_share }), which carry { $records } ({ $record_share }).
origin-title = Which client wrote this?
origin-one = On { $partitions } partitions, each of these puts { $count ->
        [1] the key where it was
       *[other] all { $count } keys where they were
    } found.
origin-unsure = With only { $count } { $count ->
        [1] key
       *[other] keys
    }, that may be chance. Give more to be sure.
origin-two = Two producers disagree. On { $partitions } partitions, it takes both to explain every record.
origin-share = { $count } { $count ->
        [1] record fits
       *[other] records fit
    }:
origin-grew = The topic seems to have grown from { $from } to { $partitions } partitions. Then each of these explains every record.
origin-ignored = The key does not decide: { $key } was found in { $count } partitions.
origin-ignored-hint = kafka-go's default writer, `RoundRobinPartitioner` and `partitioner.ignore.keys=true` all ignore the key. So may code that names the partition. Several producers with different rules look the same.
origin-unknown = No known client explains where these keys were found, on { $partitions } partitions.
origin-closest = These explain all but { $count } { $count ->
        [1] record
       *[other] records
    }:
origin-unknown-hint = Check the partition count. Other causes: a custom partitioner, code that names the partition, a key that is not printed as its bytes, or an ignored key, which shows only when one key repeats.
with-serializer = with the serializer { $serializer }
origin-differs = The report above assumes something else.
origin-adopt = Use what the dump shows
origin-not-as-found = The chart above shows where the chosen client would put these keys, not where they were found.
keys-file-too-large = The file is over the limit of 1 GiB, or more than this browser has memory for.
keys-too-many-keys = The file has more than { $limit } distinct keys, which is the limit.
keys-undecodable = The key on line { $line } is not valid UTF-8, or not text in the encoding that you chose. Choose the file's encoding (Excel in China saves GB18030, in Taiwan Big5), or save it as CSV first. Binary keys have to be given as hex.
keys-unknown-encoding = “{ $encoding }” is not a known encoding. Try utf-8, gb18030 or big5.
keys-unreadable = The file could not be read. It may have been changed or moved; choose it again.
keys-binary = The key on line { $line } holds NUL characters, so it is binary or in another encoding. If the file is UTF-16, choose that. Print number keys with `key.deserializer`, and other binary keys as hex.
keys-empty = There are no keys here.
keys-line-too-long = The line or value that begins on line { $line } does not end within 32 MiB.
keys-key-too-long = The key on line { $line } is over the limit of 64 KiB.
keys-bad-count = Line { $line }: “{ $text }” is not a whole count. Fix it, or change the count column.
keys-missing-column = Line { $line } has no whole column { $column }. Check the separator. A key with a line break also causes this, and can be given as JSON or CSV.
keys-extra-column = Line { $line } has more columns than the rows above it. A key that holds the separator needs quotes.
keys-bad-partition = Line { $line }: “{ $text }” is not a partition's number. Fix it, or set the partition column to none.
keys-key-has-line-break = A key near line { $line } holds a line break. `kcat -J` prints such keys whole.
keys-open-quote = The quote that opens on line { $line } is never closed.
keys-wrapped-rows = Line { $line } comes after the table's end: either cells were wrapped, or a second table follows. Give one table, as CSV or JSON.
keys-not-json = The JSON breaks off, or is not valid, on line { $line }.
keys-vertical = Each row is printed over several lines here. Print the result as a table or CSV: without `\G`, `\x` or `.mode line`.
keys-nested = The key on line { $line } is a JSON object or list, whose bytes in Kafka cannot be known from this. Print keys as text.
keys-describe = This is the output of a describe command. It tells of a group or a topic, and holds no keys.
to-your-group = Open it in Your group
keys-offsets = This is the output of `kafka-get-offsets`. It holds offsets, and no keys.
keys-no-separator = This layout needs a separator of one character.
keys-bad-key = The key “{ $text }” is not a valid { $serializer }.
keys-bad-partitions = The number of partitions must be a whole number from 1 to { $limit }.
keys-unsure = The file can be read in more than one way. { $doubt }
doubt-which-column = Which column holds the key? Click it.
doubt-only-values = This looks like values alone. Dump the topic again with `print.key=true`, or click the column that holds the key.
doubt-title = Is “{ $text }” a title or heading, or already a record?
doubt-numbers = What are the numbers in column { $column }?
doubt-null = The key on line { $line } is “{ $text }”. Does that mean no key?
doubt-empty = The key on line { $line } is empty. Does that mean no key?
doubt-footer = The tool says that it printed { $said }, but { $count } were read. Lines may be missing, or a value's line break may look like a new record.
doubt-quirk = { $quirk ->
        [multiline] Line { $line }, “{ $text }”, does not look like a key and a value. Is it the rest of a value with line breaks?
        [look-alike] Line { $line }, “{ $text }”, may be the rest of a value, or a record of its own. Which is it?
        [separator-in-key] On line { $line }, “{ $text }”, JSON follows a later separator. Where does the key end?
        [quotes] Line { $line } has quotes: { $text }. Do they only wrap a cell, or are they part of the text?
        [trim] Most keys begin or end with white space, such as “{ $text }”. Is it part of them?
       *[totals] Is line { $line }, “{ $text }”, a total of other rows?
    }
answer-column = The column with “{ $example }”
answer-whole-line = Each whole line is a key
answer-counts = Counts of records
answer-partitions = Partitions where the keys were found
answer-neither = Something else
answer-title = A title or heading
answer-no-title = A record
answer-null = Take it as no key
answer-text = Hash it as a key
answer-multiline-true = Values span lines
answer-multiline-false = Each line is a record
answer-look-alike-true = Such lines are the rest of a value
answer-look-alike-false = Such lines are records
answer-separator-in-key-true = The key runs up to the JSON
answer-separator-in-key-false = The key ends at the first separator
answer-quotes-true = Quotes wrap cells
answer-quotes-false = Quotes are part of the text
answer-trim-true = Remove white space
answer-trim-false = Keep white space
answer-totals-true = Skip totals
answer-totals-false = Count it as a key
answer-empty-lines-true = Empty lines are records
answer-empty-lines-false = Skip empty lines
answer-chatter-true = Skip prompts, notices and log lines
answer-chatter-false = Prompts, notices and log lines are records
answer-partial-true = Use what was read
answer-partial-false = Check the footer

## The event log

note-stored = { $key } was stored in { $topic }-{ $partition } at offset { $offset }.
note-read = { $consumer } read { $key } from { $topic }-{ $partition }.
note-burst = { $producer } sent a burst of { $count }.
note-traffic-started = { $producer } now sends { $rate } a second.
note-traffic-stopped = { $producer } stopped its traffic.
note-configured = { $target } now has `{ $changes }`.
note-cluster-configured = The cluster now has `{ $changes }`.
note-broker-added = Broker { $broker } was added.
note-added = { $target } was added.
note-removed = { $target } was removed.
note-refused = Command { $number } of the scenario was refused. { $refusal }
note-send-failed = { $producer }: { $failure }
note-send-blocked = { $producer } is blocked in `send()`.
note-request-timed-out = { $producer } got no answer from broker { $broker }, and closed the connection.
note-partitions-added = { $topic } now has { $partitions } partitions.
note-partitions-noticed = { $client } noticed that { $topic } has { $partitions } partitions.
note-broker-hung = Broker { $broker }'s disk hangs.
note-broker-slow = Broker { $broker } now takes { $ms } ms a request.
note-broker-crashed = Broker { $broker } crashed. The controller does not know yet.
note-broker-shut-down = Broker { $broker } shut down cleanly.
note-broker-back = Broker { $broker } was brought back.
note-broker-fenced = The controller missed broker { $broker }, and fenced it.
note-broker-unfenced = Broker { $broker } serves again.
note-elected = Broker { $broker } now leads { $topic }-{ $partition }{ $clean ->
        [false] , by an unclean election.
       *[true] .
    }
note-leaderless = { $topic }-{ $partition } has no leader.
note-left-isr = Broker { $broker } fell out of sync for { $topic }-{ $partition }.
note-rejoined-isr = Broker { $broker } is back in sync for { $topic }-{ $partition }.
note-lost = { $topic }-{ $partition } lost { $count ->
        [one] 1 acknowledged record
       *[other] { $count } acknowledged records
    }.
note-expired = Retention deleted { $topic }-{ $partition } up to offset { $start }.
note-started = { $consumer } started polling.
note-closed = { $consumer } closed.
note-crashed = { $consumer } crashed. The group does not know yet.
note-stalled = { $consumer } stopped calling `poll()`.
note-threw = { $consumer }: { $exception }
note-coordinating = Broker { $broker } now coordinates { $group }.
note-coordinator-lost = { $group } has lost its coordinator.
note-group-replaced = The consumers of { $group } started again as { $name }.
note-rebalancing = { $group } began a rebalance.
note-generation = { $group } is in generation { $generation }: { $leader } leads, and ran { $assignor }.
note-target = The broker ran { $assignor } for { $group }, at epoch { $epoch }.
note-session-expired = { $group } gave up on { $consumer }.
note-evicted = { $consumer } missed `max.poll.interval.ms`, and left the group.
note-returned = { $consumer } took its old place, without a rebalance.
note-assigned = { $consumer } got { $partitions } (`onPartitionsAssigned`).
note-revoked = { $consumer } gave up { $partitions } (`onPartitionsRevoked`).
note-partitions-lost = { $consumer } found that it had lost { $partitions } (`onPartitionsLost`).
note-sharing = { $consumer } now shares [{ $partitions }].
note-skipped = { $consumer } skipped unprocessed records of { $topic }-{ $partition }: { $count }.
note-offsets-reset = The offsets of { $group } were reset.
note-locks-expired = Locks on { $topic }-{ $partition } expired, so { $group } gets those records again.

## Refusals and errors

refusal-limit = That is over the limit of { $limit } { $what ->
        [brokers] brokers
        [topics] topics
        [partitions] partitions
        [producers] producers
        [groups] groups
        [consumers] consumers
        [rate] records a second
        [burst] records in a burst
        [source-keys] keys in a key source
        [keys] distinct keys in a run
        [value-bytes] bytes in a value
       *[backlog] sends waiting behind a blocked one
    }.
refusal-turnover = A run can create at most { $limit } of these, deleted ones included.
refusal-unknown = There is nothing named “{ $text }”.
refusal-unknown-broker = There is no broker { $broker }.
refusal-name-taken = The name “{ $text }” is taken.
refusal-bad-name = “{ $text }” is not a valid name. { $name }
refusal-topic-collides = InvalidTopicException: “{ $text }” collides with “{ $other }”, since metrics write `.` as `_`.
refusal-no-partitions = InvalidPartitionsException: a topic needs at least one partition.
refusal-shrink = InvalidPartitionsException: { $topic } has { $partitions } { $partitions ->
        [one] partition
       *[other] partitions
    }, and the count can only go up. Kafka never removes a partition, since its records and offsets would have nowhere to go.
refusal-replicas = InvalidReplicationFactorException: each replica needs its own broker, so the factor must be from 1 to the { $brokers } that the cluster has.
refusal-replica-assignment = InvalidReplicaAssignmentException: every partition needs the same number of different brokers of this cluster.
refusal-brokers-down = A new partition needs at least one of its brokers to be running.
refusal-bad-key = “{ $text }” cannot be serialized. { $serializer }
refusal-negative-partition = IllegalArgumentException: the partition ({ $partition }) cannot be negative. `ProducerRecord` throws before anything is sent.
refusal-negative-timestamp = IllegalArgumentException: the timestamp cannot be negative. `ProducerRecord` throws before anything is sent.
refusal-no-keys = The key source needs at least one key with a weight above 0.
refusal-no-rate = The rate or count must be at least 1.
refusal-categories = The category table cannot be used. { $category }
refusal-unknown-setting = The lab has no setting `{ $setting }` here.
refusal-bad-setting = ConfigException: “{ $value }” is not a valid value for `{ $setting }`.
refusal-setting-range = `{ $setting }` takes a whole number from { $min } to { $max } here.
refusal-setting-choice = `{ $setting }` must be one of: { $choices }.
refusal-broker-bound = A broker would not start: `{ $setting }` is beyond `{ $bound }`, which is { $value }. Change that first.
refusal-idempotence-needs-acks = ConfigException: `enable.idempotence` needs `acks=all` and `retries` above 0.
refusal-idempotence-in-flight = ConfigException: `max.in.flight.requests.per.connection` can be over 5 only with `enable.idempotence=false`.
refusal-delivery-timeout = ConfigException: `delivery.timeout.ms` must be at least `linger.ms` plus `request.timeout.ms`, which is { $least }.
refusal-batch-over-buffer = `batch.size` is more than `buffer.memory`, so no batch would ever fit.
refusal-wrong-protocol = ConfigException: `{ $setting }` cannot be set under the { $protocol } protocol.
refusal-library = { $assign }
refusal-library-protocol = { $library } has only the classic protocol: no KIP-848, and no share groups.
refusal-library-static = { $library } has no static members, so it takes no `group.instance.id`.
refusal-library-mixes = { $library } does not let `cooperative-sticky` be listed with an eager assignor.
refusal-heartbeat-over-session = `heartbeat.interval.ms` must be lower than `session.timeout.ms`.
refusal-group-only = In the lab, `{ $setting }` is set for a whole group.
refusal-consumer-only = `{ $setting }` must differ between consumers, so set it on each.
refusal-mixed-subscription = IllegalStateException: Subscription to topics, partitions and pattern are mutually exclusive.
refusal-blank-topic = IllegalArgumentException: a topic name cannot be blank.
refusal-bad-pattern = { $pattern }
refusal-re2j-needs-new-protocol = UnsupportedOperationException: an RE2/J pattern needs `group.protocol=consumer`.
refusal-share-topics-only = A share consumer subscribes to a list of topics. It has no patterns, `assign()` or `seek()`.
refusal-share-group-full = GroupMaxSizeReachedException: a share group takes at most { $limit } members.
refusal-not-assigned = IllegalStateException: No current assignment for partition { $topic }-{ $partition }.
refusal-not-running = { $consumer } is not running.
refusal-group-active = Offsets can be reset only while { $group } has no members. Close its consumers first.
refusal-no-coordinator = { $group } has no coordinator at the moment.
name-empty = It is empty.
name-dots = It cannot be `.` or `..`
name-too-long = It is longer than { $limit } characters.
name-bad-character = Kafka allows only ASCII letters, digits, `.`, `_` and `-`, not “{ $character }”.
serializer-not-int = An int key is a whole number from −2147483648 to 2147483647.
serializer-not-long = A long key is a whole number that fits 64 bits.
serializer-not-uuid = A uuid key looks like 123e4567-e89b-12d3-a456-426614174000.
serializer-not-hex = A hex key is pairs of the digits 0–9 and a–f. It may be spaced, or begin with `0x` or `\x`.
serializer-too-long = The key has { $bytes } bytes, over the limit of 64 KiB.
category-missing-partition = It names partition { $partition }, but the topic's last is { $last }.
category-empty-row = Row { $row } needs both keys and partitions.
category-repeated-key = It lists { $key } twice.
category-bad-key = { $key } is not a valid { $serializer }.
pattern-empty = IllegalArgumentException: the pattern cannot be empty.
pattern-too-long = The pattern is over the limit of { $limit } characters.
pattern-syntax = The pattern is not valid: { $problem } at `{ $near }`
pattern-not-re2j = InvalidRegularExpression: RE2/J has no look-around, backreferences or possessive quantifiers.
pattern-unsupported = The lab cannot evaluate syntax of the form { $syntax }, though Kafka may accept it. Write the pattern another way.
pattern-too-costly = The pattern takes more work than the lab's limit allows. Simplify it.
problem-backward-range = backward range
problem-bad-escape = bad escape
problem-bad-group-name = bad group name
problem-bad-repeat-count = bad repeat count
problem-no-flag-to-clear = no flag to clear
problem-nothing-to-repeat = nothing to repeat
problem-repeated-group-name = repeated group name
problem-repeated-quantifier = repeated quantifier
problem-unbounded-look-behind = look-behind of unknown length
problem-unclosed-class = unclosed class
problem-unclosed-group = unclosed group
problem-unknown-class = unknown class
problem-unknown-flag = unknown flag or kind of group
problem-unknown-group-name = unknown group name
problem-unmatched-bracket = unmatched bracket
assign-too-many-members = There are more members than the limit of { $limit }.
assign-too-many-partitions = There are more partitions than the limit of { $limit }.
assign-repeated-member = The member id “{ $id }” appears twice.
assign-no-such-assignor = { $library } has no assignor `{ $assignor }`. It has: { $choices }.
assign-no-static-members = { $library } has no static members, so a member cannot have an `instance_id`.
assign-leader-fails = kafka-python's `roundrobin` throws KeyError here: a partition falls to a member that does not subscribe to its topic.
scenario-too-large = The scenario is over the limit of { $limit } MiB.
scenario-not-text = The file is not UTF-8 text. Save it as UTF-8 and open it again.
scenario-not-json = This is not valid JSON. { $json }
scenario-no-version = This is not a Partition Lab scenario or lesson: it has no whole number as its format `version`.
scenario-newer = This was saved in format version { $version }, by a newer Partition Lab. This one reads up to version { $supported }.
scenario-invalid = This does not follow the format. { $json }
scenario-step-count = A lesson has from 1 to { $limit } steps.
scenario-step-time = In step { $number }, every time must lie between 0 and the step's `ms`.
scenario-step-check = In step { $number }, `{ $check }` is not a valid check.
scenario-step-shows = In step { $number }, `{ $name }` is neither a part of the screen nor a setting.
json-syntax = It goes wrong at line { $line }, column { $column }.
json-unfinished = It ends too early.
json-unknown-field = `{ $path }`: there is no field named `{ $field }`.
json-missing-field = `{ $path }`: the field `{ $field }` is missing.
json-unknown-choice = `{ $path }`: “{ $value }” is not one of { $choices }.
json-wrong-value = `{ $path }` { $expected ->
        [count] must be a whole number that is in range and not negative
        [number] must be a number in range
        [text] must be a string
        [flag] must be true or false
        [list] must be a list
        [object] must be an object
       *[other] has the wrong form
    }.
scenario-too-many-commands = A scenario is limited to { $limit } commands.
scenario-bad-time = Command { $number } has a bad time. Times must not go back, and must lie within 24 hours.
scenario-too-long = `atMs` must lie within the limit of 24 hours.
scenario-bad-set-up = The scenario's set-up was refused. { $refusal }
scenario-bad-command = Command { $number } of the scenario was refused. { $refusal }
scenario-refused = { $refusal }
scenario-replaying = The run is still being replayed. Wait for it, or press Cancel to act from here.
scenario-damaged-link = The link is damaged. It may have been cut short when it was copied.
error-unknown = There is no { $folder ->
        [lessons] lesson
       *[examples] example
    } named “{ $name }”.
error-fetch = { $path } did not arrive as it should. Check the connection and try again, or reload the page, which keeps your work.
error-worker = The analysis failed: { $detail }
error-storage = This browser's storage is full or turned off, so your work will be gone when you close the tab.
error-work-gone = The browser no longer has that work.
error-copy = The browser did not allow copying. Select the text and copy it yourself.
error-picture = The picture could not be made: { $detail }
error-number = “{ $text }” is not a whole number in range.
error-field = { $label }: “{ $text }” must be a whole number, from 0 to 4,294,967,295.
error-offset = “{ $text }” is not earliest, latest or an offset.
error-weight = Line { $line } (“{ $text }”) needs a key, a space and a whole weight.
error-partition-name = “{ $text }” is not a partition. Write the topic and the number, as in orders-0.
error-argument = Bad argument: { $detail }
error-api-key = `key` must be a string, a safe integer, a BigInt or null.
error-api-records = `records` must be a list of keys with their partitions.
error-api-partition = A record is in partition { $partition }, but `partitions` is { $partitions }.
error-api-answer = For “{ $answer }”, pass layout: { $layout }.
error-api-seconds = `seconds` must be a whole number from 0 to { $limit }.
error-api-blob = The first argument must be a Blob or a File.

## Examples

example-playground = A fresh Playground
example-shop = A shop and two teams
story-shop = Each customer keeps to one partition. The warehouse shares the three out, and accounts reads them all again.
example-same-key = Order kept, and lost
story-same-key = Each key keeps to its partition, until at 0:06 round robin lets events overtake each other.
example-who-decides = Four ways to a partition
story-who-decides = A named partition, a custom partitioner, the hash, and no key. Select a record to see who decided.
example-timestamps = Two clocks
story-timestamps = One producer is a minute slow. From 0:08 the broker stamps the records. Select the partition to see the times.
example-more-partitions = From 10 partitions to 12
story-more-partitions = At 0:08 the topic grows. Old records stay put, and most keys go on in another partition.
example-subscribe = A list, then a pattern
story-subscribe = At 0:05 the consumer changes from one topic to `topic.*`, which matches two of the four.
example-crash = A consumer crashes
story-crash = At 0:15 `consumer-2` crashes. It takes 45 s to notice, and then its last records are processed again.
example-three-consumers = Three consumers, two topics
story-three-consumers = Their subscriptions overlap, yet each partition has one owner. Select a partition to see why.
example-two-groups = Two groups
story-two-groups = Each group gets every record, and keeps its own place in the log.
example-no-key = Records without a key
story-no-key = They do not go round robin: one partition takes 16 KiB before the producer draws again.
example-two-clients = Two clients, one key
story-two-clients = Java and librdkafka hash differently, so `TT0124` lands in two partitions.
example-zodiac = Twelve zodiac signs
story-zodiac = Twelve keys on twelve partitions: some collide, and three partitions stay empty.
example-surnames = Surnames as keys
story-surnames = Real categories are uneven. Press “Plan it for me” to even them out.
example-hot-key = A hot key
story-hot-key = 赵 is 30% of the traffic, more than one consumer can handle. Watch its lag grow.
example-avalanche = The avalanche
story-avalanche = At 0:05 broker 1's disk hangs. Keys keep choosing it, its batches fill the buffer, and by 0:11 the healthy brokers starve too.
example-avalanche-no-key = The avalanche, without keys
story-avalanche-no-key = The same hang at 0:05. The producer favours short queues, which delays the stall but does not prevent it.
example-failover = Failover
story-failover = At 0:05 broker 1 crashes. Three seconds later its followers lead, the waiting batches drain, and nothing fails.
example-idle-consumers = 30 consumers, 20 idle
story-idle-consumers = Select the group, and try roundrobin instead of range.
example-lagging = Three of 48 partitions lag
story-lagging = Three topics have the same hot key, and range gives its partition of each to one consumer.
example-rebalance = Joins, leaves and a crash
story-rebalance = One consumer joins at 0:04, one closes at 0:12, and one crashes at 0:20, which takes 45 s to notice.
example-share-group = A share group
story-share-group = Five consumers work on one partition at once, at the price of order.

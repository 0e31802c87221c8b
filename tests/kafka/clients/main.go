// Sarama, franz-go and kafka-go consumers for Clients.java, which describes the orders on stdin.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"time"

	"github.com/IBM/sarama"
	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"
)

const quickHeartbeat = 400 * time.Millisecond

type order struct {
	Order, Group, Name, Assignor, Instance string
	Topics                                 []string
	Request                                request
}

var saramaAssignors = map[string]func() sarama.BalanceStrategy{
	"range":              sarama.NewBalanceStrategyRange,
	"roundrobin":         sarama.NewBalanceStrategyRoundRobin,
	"sticky":             sarama.NewBalanceStrategySticky,
	"cooperative-sticky": sarama.NewBalanceStrategyCooperativeSticky,
}

var franzAssignors = map[string]func() kgo.GroupBalancer{
	"range":              kgo.RangeBalancer,
	"roundrobin":         kgo.RoundRobinBalancer,
	"sticky":             kgo.StickyBalancer,
	"cooperative-sticky": kgo.CooperativeStickyBalancer,
}

var kafkaGoAssignors = map[string]kafka.GroupBalancer{
	"range":      kafka.RangeGroupBalancer{},
	"roundrobin": kafka.RoundRobinGroupBalancer{},
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

type marker struct{}

func (marker) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (marker) Cleanup(sarama.ConsumerGroupSession) error { return nil }
func (marker) ConsumeClaim(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	for record := range claim.Messages() {
		session.MarkMessage(record, "")
	}
	return nil
}

func consumeSarama(ctx context.Context, broker string, o order) {
	config := sarama.NewConfig()
	config.ClientID, config.Consumer.Group.InstanceId = o.Name, o.Instance
	if o.Assignor != "" {
		config.Consumer.Group.Rebalance.GroupStrategies = []sarama.BalanceStrategy{saramaAssignors[o.Assignor]()}
		config.Consumer.Group.Heartbeat.Interval = quickHeartbeat
	}
	group := must(sarama.NewConsumerGroup([]string{broker}, o.Group, config))
	defer group.Close()
	for ctx.Err() == nil {
		if err := group.Consume(ctx, o.Topics, marker{}); err != nil && ctx.Err() == nil {
			log.Print(err)
		}
	}
}

func consumeFranz(ctx context.Context, broker string, o order) {
	options := []kgo.Opt{kgo.SeedBrokers(broker), kgo.ClientID(o.Name), kgo.ConsumerGroup(o.Group), kgo.ConsumeTopics(o.Topics...)}
	if o.Instance != "" {
		options = append(options, kgo.InstanceID(o.Instance))
	}
	if o.Assignor != "" {
		options = append(options, kgo.Balancers(franzAssignors[o.Assignor]()), kgo.HeartbeatInterval(quickHeartbeat))
	}
	client := must(kgo.NewClient(options...))
	defer client.Close()
	for ctx.Err() == nil {
		client.PollFetches(ctx)
	}
}

func consumeKafkaGo(ctx context.Context, broker string, o order) {
	config := kafka.ReaderConfig{Brokers: []string{broker}, GroupID: o.Group, GroupTopics: o.Topics, Dialer: &kafka.Dialer{ClientID: o.Name}}
	if o.Assignor != "" {
		config.GroupBalancers = []kafka.GroupBalancer{kafkaGoAssignors[o.Assignor]}
		config.HeartbeatInterval, config.MaxWait = quickHeartbeat, 2*time.Second
	}
	reader := kafka.NewReader(config)
	defer reader.Close()
	for ctx.Err() == nil {
		if _, err := reader.ReadMessage(ctx); err != nil && ctx.Err() == nil {
			log.Print(err)
		}
	}
}

func main() {
	broker, client := os.Args[1], os.Args[2]
	consumers := map[string]func(context.Context, string, order){"sarama": consumeSarama, "franz-go": consumeFranz, "kafka-go": consumeKafkaGo}
	leaves := map[string]context.CancelFunc{}
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var o order
		if err := input.Decode(&o); err != nil {
			log.Fatal(err)
		}
		switch o.Order {
		case "join":
			ctx, leave := context.WithCancel(context.Background())
			leaves[o.Group+o.Name] = leave
			go consumers[client](ctx, broker, o)
		case "leave":
			leaves[o.Group+o.Name]()
		case "repeat":
			must(os.Stdout.Write(append(must(json.Marshal(repeat(client, o.Assignor, o.Request))), '\n')))
		}
	}
}

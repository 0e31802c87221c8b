package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/IBM/sarama"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

const repeats = 2000

type partitions = map[string][]int32

type member struct {
	ID     string
	Topics []string
	Owned  partitions
}

type request struct {
	Topics  map[string]int32
	Members []member
}

// repeat runs an assignor that follows Go's map order many times, and lists every outcome as counts: a digit in
// base 36 per topic and a word per member, both in name order.
func repeat(client, assignor string, r request) []string {
	slices.SortFunc(r.Members, func(a, b member) int { return strings.Compare(a.ID, b.ID) })
	plan := map[string]func(string, request) map[string]partitions{"sarama": planSarama, "franz-go": planFranz}[client]
	seen := map[string]bool{}
	for range repeats {
		shares, words := plan(assignor, r), make([]string, len(r.Members))
		for place, m := range r.Members {
			for _, topic := range slices.Sorted(maps.Keys(r.Topics)) {
				words[place] += strconv.FormatInt(int64(len(shares[m.ID][topic])), 36)
			}
		}
		seen[strings.Join(words, " ")] = true
	}
	return slices.Sorted(maps.Keys(seen))
}

func planSarama(assignor string, r request) map[string]partitions {
	strategy, members, topics := saramaAssignors[assignor](), map[string]sarama.ConsumerGroupMemberMetadata{}, partitions{}
	for _, m := range r.Members {
		metadata := sarama.ConsumerGroupMemberMetadata{Version: 2, GenerationID: 1, Topics: m.Topics}
		if assignor == "sticky" {
			metadata.UserData = must(strategy.AssignmentData(m.ID, m.Owned, 1))
		} else {
			for topic, numbers := range m.Owned {
				metadata.OwnedPartitions = append(metadata.OwnedPartitions, &sarama.OwnedPartition{Topic: topic, Partitions: numbers})
			}
		}
		members[m.ID] = metadata
	}
	for topic, count := range r.Topics {
		for number := range count {
			topics[topic] = append(topics[topic], number)
		}
	}
	return must(strategy.Plan(members, topics))
}

func planFranz(assignor string, r request) map[string]partitions {
	balancer, shares := franzAssignors[assignor](), map[string]partitions{}
	var members []kmsg.JoinGroupResponseMember
	for _, m := range r.Members {
		members = append(members, kmsg.JoinGroupResponseMember{MemberID: m.ID, ProtocolMetadata: balancer.JoinGroupMetadata(m.Topics, m.Owned, 1)})
	}
	leader, _, err := balancer.MemberBalancer(members)
	plan := must(must(leader, err).(kgo.GroupMemberBalancerOrError).BalanceOrError(r.Topics))
	for _, share := range plan.IntoSyncAssignment() {
		shares[share.MemberID] = must(balancer.ParseSyncAssignment(share.MemberAssignment))
	}
	return shares
}

# Prometheus alert rules for Hopbound. docs/metrics.md describes them.
#
# Each counter's series appears with its first event, and increase() sees no rise from nothing to 1. So each rule takes
# the whole value of a series that did not exist ten minutes ago, and the increase of any other.
groups:
  - name: hopbound
    rules:
      - alert: HopboundMessageNearLimit
        expr: |
          sum by (job, messaging_destination_name) (
            (last_over_time(hopbound_messages_near_limit_total[10m]) unless hopbound_messages_near_limit_total offset 10m)
            or increase(hopbound_messages_near_limit_total[10m])
          ) > 0
        labels:
          severity: critical
        annotations:
          summary: Messages on {{ $labels.messaging_destination_name }} are near the limit on properties.
          description: >-
            A retry, delay or resend of such a message can fail and stop its queue.
            The log of {{ $labels.job }} names the largest properties.

      - alert: HopboundPropertyGrows
        expr: |
          sum by (job, messaging_destination_name, hopbound_property_key) (
            (last_over_time(hopbound_properties_grown_total[10m]) unless hopbound_properties_grown_total offset 10m)
            or increase(hopbound_properties_grown_total[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: The property {{ $labels.hopbound_property_key }} grows on {{ $labels.messaging_destination_name }}.
          description: >-
            If it grows with every resend, the message will reach the limit on properties.
            The log of {{ $labels.job }} names the setting that would bound it.

      - alert: HopboundRunawayChain
        expr: |
          sum by (job, messaging_destination_name, messaging_consumer_group_name) (
            (last_over_time(hopbound_messages_runaway_total[10m]) unless hopbound_messages_runaway_total offset 10m)
            or increase(hopbound_messages_runaway_total[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: A chain on {{ $labels.messaging_destination_name }} has made more hops than it is allowed.
          description: >-
            The group {{ $labels.messaging_consumer_group_name }} may be in a loop that never ends.
            The log of {{ $labels.job }} names the chain.

      - alert: HopboundHookFailures
        expr: |
          sum by (job, hopbound_step) (
            (last_over_time(hopbound_failures_total[10m]) unless hopbound_failures_total offset 10m)
            or increase(hopbound_failures_total[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: A step of Hopbound's hooks fails in {{ $labels.job }}.
          description: >-
            Messages go on without the step "{{ $labels.hopbound_step }}".
            The log has the exception.

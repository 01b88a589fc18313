# Every counter has the same history, with a sample each minute:
#   minute 20  its series appears with the first event
#   minute 40  a second event
#   minute 60  the service restarts, and the series ends
#   minute 80  the series is back with one event
rule_files: [../../../../../docs/monitoring/alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - series: 'hopbound_messages_near_limit_total{job="shop", messaging_destination_name="orders"}'
        values: _x20 1x19 2x19 stale _x19 1x20
    alert_rule_test:
      - {eval_time: 19m, alertname: HopboundMessageNearLimit}
      - eval_time: 20m
        alertname: HopboundMessageNearLimit
        exp_alerts: &HopboundMessageNearLimit
          - exp_labels: {job: shop, messaging_destination_name: orders, severity: critical}
            exp_annotations:
              summary: Messages on orders are near the limit on properties.
              description: A retry, delay or resend of such a message can fail and stop its queue. The log of shop names the largest properties.
      - {eval_time: 29m, alertname: HopboundMessageNearLimit, exp_alerts: *HopboundMessageNearLimit}
      - {eval_time: 31m, alertname: HopboundMessageNearLimit}
      - {eval_time: 40m, alertname: HopboundMessageNearLimit, exp_alerts: *HopboundMessageNearLimit}
      - {eval_time: 51m, alertname: HopboundMessageNearLimit}
      - {eval_time: 65m, alertname: HopboundMessageNearLimit}
      - {eval_time: 75m, alertname: HopboundMessageNearLimit}
      - {eval_time: 80m, alertname: HopboundMessageNearLimit, exp_alerts: *HopboundMessageNearLimit}
      - {eval_time: 91m, alertname: HopboundMessageNearLimit}

  - interval: 1m
    input_series:
      - series: 'hopbound_messages_runaway_total{job="shop", messaging_destination_name="orders", messaging_consumer_group_name="billing"}'
        values: _x20 1x19 2x19 stale _x19 1x20
    alert_rule_test:
      - {eval_time: 19m, alertname: HopboundRunawayChain}
      - eval_time: 20m
        alertname: HopboundRunawayChain
        exp_alerts: &HopboundRunawayChain
          - exp_labels: {job: shop, messaging_destination_name: orders, messaging_consumer_group_name: billing, severity: warning}
            exp_annotations:
              summary: A chain on orders has made more hops than it is allowed.
              description: The group billing may be in a loop that never ends. The log of shop names the chain.
      - {eval_time: 29m, alertname: HopboundRunawayChain, exp_alerts: *HopboundRunawayChain}
      - {eval_time: 31m, alertname: HopboundRunawayChain}
      - {eval_time: 40m, alertname: HopboundRunawayChain, exp_alerts: *HopboundRunawayChain}
      - {eval_time: 51m, alertname: HopboundRunawayChain}
      - {eval_time: 65m, alertname: HopboundRunawayChain}
      - {eval_time: 75m, alertname: HopboundRunawayChain}
      - {eval_time: 80m, alertname: HopboundRunawayChain, exp_alerts: *HopboundRunawayChain}
      - {eval_time: 91m, alertname: HopboundRunawayChain}

  - interval: 1m
    input_series:
      - series: 'hopbound_failures_total{job="shop", hopbound_step="The hop listener"}'
        values: _x20 1x19 2x19 stale _x19 1x20
    alert_rule_test:
      - {eval_time: 19m, alertname: HopboundHookFailures}
      - eval_time: 20m
        alertname: HopboundHookFailures
        exp_alerts: &HopboundHookFailures
          - exp_labels: {job: shop, hopbound_step: The hop listener, severity: warning}
            exp_annotations:
              summary: A step of Hopbound's hooks fails in shop.
              description: Messages go on without the step "The hop listener". The log has the exception.
      - {eval_time: 29m, alertname: HopboundHookFailures, exp_alerts: *HopboundHookFailures}
      - {eval_time: 31m, alertname: HopboundHookFailures}
      - {eval_time: 40m, alertname: HopboundHookFailures, exp_alerts: *HopboundHookFailures}
      - {eval_time: 51m, alertname: HopboundHookFailures}
      - {eval_time: 65m, alertname: HopboundHookFailures}
      - {eval_time: 75m, alertname: HopboundHookFailures}
      - {eval_time: 80m, alertname: HopboundHookFailures, exp_alerts: *HopboundHookFailures}
      - {eval_time: 91m, alertname: HopboundHookFailures}

  - interval: 1m
    input_series:
      - series: 'hopbound_properties_grown_total{job="shop", messaging_destination_name="orders", hopbound_property_key="errors"}'
        values: _x20 1x19 2x19 stale _x19 1x20
    alert_rule_test:
      - {eval_time: 19m, alertname: HopboundPropertyGrows}
      - eval_time: 20m
        alertname: HopboundPropertyGrows
        exp_alerts: &HopboundPropertyGrows
          - exp_labels: {job: shop, messaging_destination_name: orders, hopbound_property_key: errors, severity: warning}
            exp_annotations:
              summary: The property errors grows on orders.
              description: If it grows with every resend, the message will reach the limit on properties. The log of shop names the setting that would bound it.
      - {eval_time: 31m, alertname: HopboundPropertyGrows}
      - {eval_time: 40m, alertname: HopboundPropertyGrows, exp_alerts: *HopboundPropertyGrows}
      - {eval_time: 75m, alertname: HopboundPropertyGrows}
      - {eval_time: 80m, alertname: HopboundPropertyGrows, exp_alerts: *HopboundPropertyGrows}

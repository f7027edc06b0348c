# For promtool test rules.
rule_files: [../../../../samples/prometheus-alerts.yml]
evaluation_interval: 1m

tests:
  - name: an upgrade of the daemon is not an outage
    interval: 1m
    input_series:
      - {series: 'up{job="tailrace", instance="db1"}', values: '1 0 1 0 0 0'}
      - {series: 'up{job="other"}', values: '0x5'}
    alert_rule_test:
      - {alertname: TailraceDown, eval_time: 1m, exp_alerts: []}
      - alertname: TailraceDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: tailrace, instance: db1}
            exp_annotations: {summary: "db1 does not answer."}

  - name: a halt pages at once, and only once
    interval: 1m
    input_series:
      - {series: 'tailrace_agent_halted{agent="a"}', values: '0 1 1 1'}
      - {series: 'tailrace_agent_health{agent="a", health="RED"}', values: '0 1 1 1'}
      - {series: 'tailrace_agent_halted{agent="b"}', values: '0x3'}
      - {series: 'tailrace_agent_health{agent="b", health="RED"}', values: '0 1 1 1'}
    alert_rule_test:
      - {alertname: TailraceHalted, eval_time: 0m, exp_alerts: []}
      - alertname: TailraceHalted
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: critical, agent: a}
            exp_annotations: {summary: "a has halted. tailmon display gives the cause and the repair."}
      - alertname: TailraceRed
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, agent: b, health: RED}
            exp_annotations: {summary: "b has failed, has stalled or holds too much log."}

  - name: yellow must last
    interval: 1m
    input_series:
      - {series: 'tailrace_agent_health{agent="a", health="YELLOW"}', values: '1x30'}
    alert_rule_test:
      - {alertname: TailraceYellow, eval_time: 29m, exp_alerts: []}
      - alertname: TailraceYellow
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, agent: a, health: YELLOW}
            exp_annotations: {summary: "a has had a concern for half an hour."}

  - name: one crash, and a script that runs again and again, are no crash loop
    interval: 1m
    input_series:
      - {series: 'tailrace_agent_restarts_total{agent="a"}', values: '0+1x15'}
      - {series: 'tailrace_agent_info{agent="a", type="publisher"}', values: '1x15'}
      - {series: 'tailrace_agent_restarts_total{agent="b"}', values: '0 1x14'}
      - {series: 'tailrace_agent_info{agent="b", type="publisher"}', values: '1x15'}
      - {series: 'tailrace_agent_restarts_total{agent="c"}', values: '0+1x15'}
      - {series: 'tailrace_agent_info{agent="c", type="program"}', values: '1x15'}
    alert_rule_test:
      - alertname: TailraceRestarting
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, agent: a}
            exp_annotations: {summary: "a keeps restarting."}

  - name: a burst is not lag
    interval: 1m
    input_series:
      - {series: 'tailrace_lag_seconds{agent="a"}', values: '90x6'}
      - {series: 'tailrace_lag_seconds{agent="b"}', values: '90 90 0 0 90 90 90'}
    alert_rule_test:
      - alertname: TailraceLagging
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, agent: a}
            exp_annotations: {summary: "a is 1m 30s behind its source."}

  - name: a large log that is steady is no danger
    interval: 1m
    input_series:
      - {series: 'tailrace_retained_log_bytes{agent="a"}', values: '0+100000000x40'}
      - {series: 'tailrace_retained_log_bytes{agent="b"}', values: '3000000000x40'}
    alert_rule_test:
      - {alertname: TailraceLogGrowing, eval_time: 10m, exp_alerts: []}
      - alertname: TailraceLogGrowing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, agent: a}
            exp_annotations: {summary: "The log kept for a will pass 16 GB within four hours."}

  - name: an idle publisher has no slow commits
    interval: 1m
    input_series:
      - {series: 'tailrace_commits_total{agent="a"}', values: '0+10x20'}
      - {series: 'tailrace_commit_seconds_total{agent="a"}', values: '0+30x20'}
      - {series: 'tailrace_commits_total{agent="b"}', values: '5x20'}
      - {series: 'tailrace_commit_seconds_total{agent="b"}', values: '50x20'}
    alert_rule_test:
      - alertname: TailraceSlowCommits
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, agent: a}
            exp_annotations: {summary: "The target of a takes 3s over a commit."}

  - name: there is a day for restarts after an upgrade
    interval: 4m
    input_series:
      - {series: 'tailrace_agent_outdated{agent="a"}', values: '1x370'}
    alert_rule_test:
      - {alertname: TailraceOutdated, eval_time: 23h, exp_alerts: []}
      - alertname: TailraceOutdated
        eval_time: 24h
        exp_alerts:
          - exp_labels: {severity: info, agent: a}
            exp_annotations: {summary: "a has not been restarted since an upgrade or a rollback."}

# Alert rules for Tailrace: name this file under rule_files in prometheus.yml. They expect a scrape job named tailrace.
groups:
  - name: tailrace
    rules:
      - alert: TailraceDown
        expr: up{job="tailrace"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: TailraceHalted
        expr: tailrace_agent_halted == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.agent }} has halted. tailmon display gives the cause and the repair."

      - alert: TailraceRed
        expr: tailrace_agent_health{health="RED"} == 1 unless ignoring (health) tailrace_agent_halted == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.agent }} has failed, has stalled or holds too much log."

      - alert: TailraceYellow
        expr: tailrace_agent_health{health="YELLOW"} == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.agent }} has had a concern for half an hour."

      - alert: TailraceRestarting
        expr: increase(tailrace_agent_restarts_total[15m]) > 3 and on (instance, agent) tailrace_agent_info{type!="program"}
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.agent }} keeps restarting."

      - alert: TailraceLagging
        expr: tailrace_lag_seconds > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.agent }} is {{ $value | humanizeDuration }} behind its source."

      - alert: TailraceLogGrowing
        expr: >-
          tailrace_retained_log_bytes > 2^30 and predict_linear(tailrace_retained_log_bytes[30m], 4 * 3600) > 16 * 2^30
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The log kept for {{ $labels.agent }} will pass 16 GB within four hours."

      - alert: TailraceSlowCommits
        expr: rate(tailrace_commit_seconds_total[5m]) / rate(tailrace_commits_total[5m]) > 2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The target of {{ $labels.agent }} takes {{ $value | humanizeDuration }} over a commit."

      - alert: TailraceOutdated
        expr: tailrace_agent_outdated == 1
        for: 1d
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.agent }} has not been restarted since an upgrade or a rollback."

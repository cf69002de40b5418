<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="lockstep" tests="{{ tests }}" failures="{{ failures }}" errors="{{ errors }}" time="{{ time }}">
{% for suite in suites %}
  <testsuite name="{{ suite.name }}" tests="{{ suite.tests }}" failures="{{ suite.failures }}" errors="{{ suite.errors }}" skipped="{{ suite.skipped }}" time="{{ suite.time }}">
  {% for case in suite.cases %}
    <testcase classname="{{ suite.name }}" name="{{ case.name }}" file="{{ suite.name }}" line="{{ case.line }}" time="{{ case.time }}">
    {% if case.element == "system-out" %}
      <system-out>{{ case.text }}</system-out>
    {% else %}
      <{{ case.element }} message="{{ case.verdict }}">{{ case.text }}</{{ case.element }}>
    {% endif %}
    </testcase>
  {% endfor %}
  </testsuite>
{% endfor %}
</testsuites>

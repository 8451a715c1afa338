#include "compiler/lint/template_rules.h"

namespace confc::lint {

const Rule invalid_template_rule{
    .name = "invalid-template",
    .summary = "A template cannot be rendered.",
    .explanation =
        "A tag or a block is not closed, an end has no beginning, or a statement is misspelt. The other "
        "rules "
        "run once it is mended. This rule cannot be turned off.",
    .bad = "{% if gpus %}\nGresTypes=gpu\n",
    .good = "{% if gpus %}\nGresTypes=gpu\n{% endif %}\n",
};

const Rule joined_lines_rule{
    .name = "joined-template-lines",
    .severity = Severity::warning,
    .summary = "Ansible joins two lines of a template.",
    .explanation =
        "Ansible's `template` module drops the newline after `%}` or `#}`, so a line that ends in a "
        "statement "
        "runs into the next. Where Jinja runs without `trim_blocks`, turn this rule off.",
    .bad = "NodeName=n1{% if gpus %} Gres=gpu:2{% endif %}\nPartitionName=p Nodes=n1\n",
    .good = "NodeName=n1{% if gpus %} Gres=gpu:2{% endif +%}\nPartitionName=p Nodes=n1\n",
};

}  // namespace confc::lint

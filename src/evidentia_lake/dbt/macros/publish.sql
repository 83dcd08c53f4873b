{#
    Copies the drafts to gold, after a `dbt build` that made every one of them and in which nothing failed.
    Any other command leaves gold as the last such build left it.
#}
{% macro publish(results) %}
    {% if execute and flags.WHICH == 'build' %}
        {% set drafts = graph.nodes.values() | selectattr('config.materialized', 'in', ['table', 'seed']) | list %}
        {% set good = results | selectattr('status', 'in', ['success', 'pass', 'warn']) | list %}
        {% set built = good | map(attribute='node.unique_id') | list %}
        {% if good | length == results | length and not drafts | rejectattr('unique_id', 'in', built) | list %}
            {% for draft in drafts %}
                {% set relation = api.Relation.create(
                    database=draft.database, schema=draft.schema, identifier=draft.alias
                ) %}
                {% call statement('publish') %}
                    create or replace table {{ relation.replace_path(schema=target.schema) }} using delta
                    tblproperties ('delta.enableDeletionVectors' = 'false')
                    as select * from {{ relation }}
                {% endcall %}
            {% endfor %}
            {% do log('Published ' ~ drafts | length ~ ' tables to ' ~ target.schema ~ '.', info=true) %}
        {% else %}
            {% do log('Nothing was published: ' ~ target.schema ~ ' keeps the last whole build that passed.', info=true) %}
        {% endif %}
    {% endif %}
{% endmacro %}

"""What Unity Catalog adds to a Spark, as its documentation has it: masks that hide versions, keys and tags.

All else reaches the real session. Each statement that is taken here must first parse as Databricks' SQL.
"""

import re
from collections import defaultdict
from contextlib import contextmanager

import pytest
import sqlglot
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrameReader, SparkSession

NAME = r"`spark_catalog`\.`(\w+)`\.`(\w+)`"


class Unity:
    def __init__(self, sql):
        self._sql = sql
        # Tables go by (schema, table).
        self.masked, self.hides_history, self.is_owner, self.may_list = set(), False, True, True
        self.keys, self.tags, self._not_null = defaultdict(dict), defaultdict(set), defaultdict(set)

    def refuse_past(self, table, what="TIME_TRAVEL"):
        if table in self.masked:
            raise AnalysisException(f"[COLUMN_MASKS_FEATURE_NOT_SUPPORTED.{what}] Column mask policies for {table}")

    def sql(self, text):
        for table in re.findall(f"{NAME} VERSION AS OF", text):
            self.refuse_past(table)
        for table in re.findall(f"DESCRIBE HISTORY {NAME}", text) if self.hides_history else ():
            self.refuse_past(table, "DESCRIBE_HISTORY")
        if found := re.fullmatch(r"COMMENT ON TABLE (\S+) IS (.*)", text):
            return self._sql(f"ALTER VIEW {found[1]} SET TBLPROPERTIES ('comment' = {found[2]})")
        if text.startswith("SHOW SCHEMAS"):
            return self._sql(text).union(self._sql("SELECT 'information_schema'"))
        if found := re.search(r"`spark_catalog`\.information_schema\.(\w+)", text):
            if not self.may_list:
                raise AnalysisException("PERMISSION_DENIED: User may not read information_schema.")
            return self._sql(text.replace(found[0], getattr(self, f"_{found[1]}")()))
        if found := re.fullmatch(f"ALTER TABLE {NAME} (.*(?:ADD CONSTRAINT|SET TAGS|SET NOT NULL).*)", text):
            sqlglot.parse_one(text, read="databricks")
            return self._alter(found.group(1, 2), found[3])
        return self._sql(text)

    def _alter(self, table, clause):
        if not self.is_owner:
            raise AnalysisException("PERMISSION_DENIED: User is not an owner of the table.")
        names, held = re.findall(r"`(\w+)`", clause), self._sql(f"FROM {'.'.join(table)}").columns
        if "ADD CONSTRAINT" not in clause:
            assert names[0] in held
            (self.tags if "SET TAGS" in clause else self._not_null)[table].add(names[0])
            return
        assert names[0] not in self.keys[table]
        if "PRIMARY KEY" in clause:
            assert {*names[1:]} <= self._not_null[table]
            self.keys[table][names[0]] = "PRIMARY KEY", names[1:]
        else:
            name, column, _, *parent, key = names
            assert column in held
            assert ("PRIMARY KEY", [key]) in self.keys[tuple(parent)].values()
            self.keys[table][name] = "FOREIGN KEY", [column, parent[1]]

    def _columns(self):
        schemas = [row[0] for row in self._sql("SHOW SCHEMAS LIKE 'unity_*'").collect()]
        tables = [
            (s, row.tableName) for s in schemas for row in self._sql(f"SHOW TABLES IN {s}").collect() if not row[2]
        ]
        own = [table for table in tables if not table[1].startswith(("kpi_", "pipeline_", "finance_", "published_"))]
        rows = [(*table, column) for table in own for column in self._sql(f"FROM {'.'.join(table)}").columns]
        return _values(rows, "table_schema, table_name, column_name")

    def _column_tags(self):
        rows = [(*table, column, "personal_data") for table, columns in self.tags.items() for column in columns]
        return _values(rows, "schema_name, table_name, column_name, tag_name")

    def _table_constraints(self):
        rows = [(*table, name, kind) for table, keys in self.keys.items() for name, (kind, _) in keys.items()]
        return _values(rows, "table_schema, table_name, constraint_name, constraint_type")


def _values(rows, names):
    return f"VALUES {', '.join(map(repr, [('',) * (names.count(',') + 1), *rows]))} AS listed({names})"


@contextmanager
def as_unity_catalog(spark):
    real_sql, real_option, real_table = SparkSession.sql, DataFrameReader.option, DataFrameReader.table
    unity = Unity(lambda text: real_sql(spark, text))

    def option(reader, key, value):
        reader.travels = key == "versionAsOf"
        return real_option(reader, key, value)

    def table(reader, name):
        if getattr(reader, "travels", False):
            unity.refuse_past(re.fullmatch(NAME, name).groups())
        return real_table(reader, name)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SparkSession, "sql", lambda _, text: unity.sql(text))
        patch.setattr(DataFrameReader, "option", option)
        patch.setattr(DataFrameReader, "table", table)
        yield unity

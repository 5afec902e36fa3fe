"""From a table and its columns' roles to a dataset."""

from linclass_gui.data.dataset import Dataset
from linclass_gui.data.tables.fields import fields_of_table
from linclass_gui.data.tables.roles import Roles
from linclass_gui.data.tables.table import Table


def to_dataset(table: Table, roles: Roles) -> Dataset:
    return Dataset(**fields_of_table(table, roles))

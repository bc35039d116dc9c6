"""Reads a CSV file, as spreadsheets save it: a square table of distances, places, edges or measurements."""

from service.cli.readers.sheets.edge_list import read_edge_list
from service.cli.readers.sheets.matrix import read_matrix
from service.cli.readers.sheets.measurements import read_measurements
from service.cli.readers.sheets.places import read_places
from service.cli.readers.sheets.stops import read_stops
from service.cli.readers.sheets.table import read_table
from service.cli.readers.source import FileOptions, LoadedRequest
from service.cli.readers.text import Note


def read_sheet(text: str, options: FileOptions, note: Note) -> LoadedRequest:
    table = read_table(text)
    if options.fit is not None:
        return read_measurements(table, options, note)
    if options.has_stops:
        return read_stops(table, options, note)
    # Almost any table can be read as an edge list, so that comes last.
    return (
        read_matrix(table, options, note) or read_places(table, options, note) or read_edge_list(table, options, note)
    )

"""The class pack: a workbook, a worksheet, a chart and an outline in the class's language."""

"""The summary and the HTML report of a job. Plots follow from the parts that a fit has."""

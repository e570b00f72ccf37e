FROM python:3.11-slim

WORKDIR /source
COPY . .
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --create-home trimwatch

USER trimwatch
WORKDIR /home/trimwatch
RUN trimwatch compile

EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["trimwatch"]
CMD ["serve"]

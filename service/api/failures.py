"""Any exception as the error that a caller is given."""

import logging

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from trimwatch.algorithms import InvalidInput
from trimwatch.service import errors
from trimwatch.service.errors import invalid
from trimwatch.service.storage.database import OUTAGES, reason_of

log = logging.getLogger(__name__)


def as_service_error(error: Exception) -> errors.ServiceError:
    match error:
        case errors.ServiceError():
            return error
        case InvalidInput():
            return errors.InvalidRequest(str(error))
        case RequestValidationError() if error.errors()[0]["type"] == "json_invalid":
            return errors.MalformedBody("The body is not valid JSON.")
        case HTTPException(status_code=400):
            return errors.MalformedBody("The body is not valid JSON.")
        case RequestValidationError():
            return invalid(error.errors())
        case HTTPException(status_code=405):
            return errors.MethodNotAllowed("This route takes other HTTP methods. See /docs.")
        case HTTPException():
            return errors.NotFound("There is no such route. See /docs.")
        case ClientDisconnect():
            return errors.MalformedBody("The connection closed before the body ended.")
    if isinstance(error, OUTAGES):
        log.warning("The database failed: %s", reason_of(error))
        return errors.Unavailable()
    log.error("A request failed", exc_info=error)
    return errors.InternalError("The service failed on this request. Its log has the cause.")

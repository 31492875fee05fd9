from dashboard.checklist import may_set_up
from dashboard.site import add_page
from operations.doctor.page import page

add_page("doctor/", page, may_set_up, name="doctor")

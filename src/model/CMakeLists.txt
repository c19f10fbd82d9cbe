benchaudit_stage(model)

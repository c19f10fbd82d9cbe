benchaudit_stage(derived)

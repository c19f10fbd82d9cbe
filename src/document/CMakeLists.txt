benchaudit_stage(document)
